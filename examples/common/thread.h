/* A thread, and a mutex with one condition, on POSIX and on Windows. */
#ifndef COMMON_THREAD_H
#define COMMON_THREAD_H

typedef struct native_thread native_thread;

/* Signals stay with the calling thread. Returns NULL on failure. */
native_thread *thread_start(void (*run)(void *argument), void *argument);
/* Waits for its end, and frees it. */
void thread_join(native_thread *thread);

typedef struct native_monitor native_monitor;

/* Returns NULL on failure. */
native_monitor *monitor_create(void);
void monitor_destroy(native_monitor *monitor);
void monitor_enter(native_monitor *monitor);
void monitor_leave(native_monitor *monitor);
/* Leaves until it is woken, which may be for no reason, and enters again. */
void monitor_wait(native_monitor *monitor);
void monitor_wake_all(native_monitor *monitor);

#endif
