/* Threads and time, as the operating system gives them. */
#ifndef R3D_BASE_THREAD_H
#define R3D_BASE_THREAD_H

#include "r3d/base.h"

#ifdef _WIN32
typedef struct r3d_monitor {
    void *mutex, *condition; /* an SRWLOCK and a CONDITION_VARIABLE, without windows.h */
} r3d_monitor;
typedef void *r3d_thread_handle;
#else
#include <pthread.h>
typedef struct r3d_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} r3d_monitor;
typedef pthread_t r3d_thread_handle;
#endif

/* A mutex with one condition. */
bool r3d_monitor_init(r3d_monitor *monitor);
void r3d_monitor_finish(r3d_monitor *monitor);
void r3d_monitor_enter(r3d_monitor *monitor);
void r3d_monitor_leave(r3d_monitor *monitor);
void r3d_monitor_wait(r3d_monitor *monitor);
void r3d_monitor_wake_all(r3d_monitor *monitor);

typedef struct r3d_thread {
    void (*run)(void *argument);
    void *argument;
    r3d_thread_handle handle;
} r3d_thread;

/* `thread` must stay where it is until it is joined. */
bool r3d_thread_start(r3d_thread *thread);
void r3d_thread_join(r3d_thread *thread);
void r3d_thread_yield(void);

/* Differs in the child of a fork, which has none of its parent's other threads. */
uint32_t r3d_process_id(void);

/* The cores that the affinity mask and any CPU quota allow; at least 1. */
uint32_t r3d_core_count(void);

/* Milliseconds on a steady clock. */
double r3d_now_ms(void);

#endif
