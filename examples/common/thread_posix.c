#include "thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct native_thread {
    void (*run)(void *argument);
    void *argument;
    pthread_t handle;
};

static void *enter(void *self) {
    const native_thread *thread = self;
    thread->run(thread->argument);
    return NULL;
}

native_thread *thread_start(void (*run)(void *argument), void *argument) {
    native_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (native_thread){.run = run, .argument = argument};
    sigset_t all, kept;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &kept);
    const int failure = pthread_create(&thread->handle, NULL, enter, thread);
    pthread_sigmask(SIG_SETMASK, &kept, NULL);
    if (!failure)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(native_thread *thread) {
    pthread_join(thread->handle, NULL);
    free(thread);
}

struct native_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

native_monitor *monitor_create(void) {
    native_monitor *monitor = malloc(sizeof *monitor);
    if (monitor)
        *monitor = (native_monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return monitor;
}

void monitor_destroy(native_monitor *monitor) {
    if (!monitor)
        return;
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    free(monitor);
}

void monitor_enter(native_monitor *monitor) { pthread_mutex_lock(&monitor->mutex); }
void monitor_leave(native_monitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }
void monitor_wait(native_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}
void monitor_wake_all(native_monitor *monitor) { pthread_cond_broadcast(&monitor->condition); }
