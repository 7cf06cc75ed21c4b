#include "base/thread.h"

#include "base/quota.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

bool r3d_monitor_init(r3d_monitor *monitor) {
    if (pthread_mutex_init(&monitor->mutex, NULL) != 0)
        return false;
    if (pthread_cond_init(&monitor->condition, NULL) == 0)
        return true;
    pthread_mutex_destroy(&monitor->mutex);
    return false;
}

void r3d_monitor_finish(r3d_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void r3d_monitor_enter(r3d_monitor *monitor) { pthread_mutex_lock(&monitor->mutex); }
void r3d_monitor_leave(r3d_monitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }
void r3d_monitor_wait(r3d_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}
void r3d_monitor_wake_all(r3d_monitor *monitor) { pthread_cond_broadcast(&monitor->condition); }

static void *enter_thread(void *argument) {
    const r3d_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool r3d_thread_start(r3d_thread *thread) {
    /* The host's signals belong on the host's threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&thread->handle, NULL, enter_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void r3d_thread_join(r3d_thread *thread) { pthread_join(thread->handle, NULL); }
void r3d_thread_yield(void) { sched_yield(); }

uint32_t r3d_process_id(void) { return (uint32_t)getpid(); }

uint32_t r3d_core_count(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t cores = online > 0 ? (uint32_t)online : 1;
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = (uint32_t)CPU_COUNT(&allowed);
    const uint32_t quota = r3d_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    cores = quota < cores ? quota : cores;
#endif
    return cores;
}

double r3d_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
