#include "thread.h"

#include <stdlib.h>
#include <windows.h>

struct native_thread {
    void (*run)(void *argument);
    void *argument;
    HANDLE handle;
};

static DWORD WINAPI enter(void *self) {
    const native_thread *thread = self;
    thread->run(thread->argument);
    return 0;
}

native_thread *thread_start(void (*run)(void *argument), void *argument) {
    native_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (native_thread){.run = run, .argument = argument};
    thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(native_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

struct native_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

native_monitor *monitor_create(void) {
    native_monitor *monitor = malloc(sizeof *monitor);
    if (monitor)
        *monitor = (native_monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return monitor;
}

void monitor_destroy(native_monitor *monitor) { free(monitor); }
void monitor_enter(native_monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
void monitor_leave(native_monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }
void monitor_wait(native_monitor *monitor) {
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, INFINITE, 0);
}
void monitor_wake_all(native_monitor *monitor) { WakeAllConditionVariable(&monitor->condition); }
