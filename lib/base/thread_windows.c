#include "base/thread.h"

#include "base/processors.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *),
               "r3d_monitor holds each in a pointer");

static SRWLOCK *mutex_of(r3d_monitor *monitor) { return (SRWLOCK *)&monitor->mutex; }
static CONDITION_VARIABLE *condition_of(r3d_monitor *monitor) {
    return (CONDITION_VARIABLE *)&monitor->condition;
}

bool r3d_monitor_init(r3d_monitor *monitor) {
    InitializeSRWLock(mutex_of(monitor));
    InitializeConditionVariable(condition_of(monitor));
    return true;
}

void r3d_monitor_finish(r3d_monitor *monitor) { (void)monitor; }
void r3d_monitor_enter(r3d_monitor *monitor) { AcquireSRWLockExclusive(mutex_of(monitor)); }
void r3d_monitor_leave(r3d_monitor *monitor) { ReleaseSRWLockExclusive(mutex_of(monitor)); }
void r3d_monitor_wait(r3d_monitor *monitor) {
    SleepConditionVariableSRW(condition_of(monitor), mutex_of(monitor), INFINITE, 0);
}
void r3d_monitor_wake_all(r3d_monitor *monitor) { WakeAllConditionVariable(condition_of(monitor)); }

static unsigned __stdcall enter_thread(void *argument) {
    const r3d_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool r3d_thread_start(r3d_thread *thread) {
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void r3d_thread_join(r3d_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void r3d_thread_yield(void) { SwitchToThread(); }

uint32_t r3d_process_id(void) { return GetCurrentProcessId(); }

uint32_t r3d_core_count(void) {
    const uint32_t cores = r3d_processor_count();
    return cores ? cores : 1;
}

double r3d_now_ms(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart * 1e3 / (double)rate.QuadPart;
}
