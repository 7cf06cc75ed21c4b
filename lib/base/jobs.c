#include "base/jobs.h"

#include "base/processors.h"

/* Waking a thread costs about as much as a small stage of a frame, so a thread that runs out of
 * work looks for more this long before it sleeps. It yields meanwhile, in case cores are short. */
#define SPIN_MS 0.15

typedef struct worker {
    r3d_thread thread;
    r3d_jobs *jobs;
    uint32_t index;
} worker;

struct r3d_jobs {
    r3d_heap *heap;
    r3d_threads threads;
    uint32_t process; /* the one in which the workers run; 0 if there are none */
    r3d_monitor monitor;

    void (*job)(void *context, uint32_t index, uint32_t worker);
    void *context;
    uint32_t count;
    r3d_atomic next;

    /* Odd while a run is open. Workers join only an open run, and the caller waits only for those
     * that joined: a worker that gets no core holds nobody up. */
    r3d_atomic run;
    r3d_atomic joined, sleepers, stopping;
    worker workers[];
};

static void take_jobs(void *argument, uint32_t worker_index) {
    r3d_jobs *jobs = argument;
    for (uint32_t i; (i = r3d_atomic_add(&jobs->next, 1)) < jobs->count;)
        jobs->job(jobs->context, i, worker_index);
}

static void wake_sleepers(r3d_jobs *jobs) {
    if (r3d_atomic_load(&jobs->sleepers) == 0)
        return;
    r3d_monitor_enter(&jobs->monitor);
    r3d_monitor_leave(&jobs->monitor);
    r3d_monitor_wake_all(&jobs->monitor);
}

/* Waits until `value` differs from `old`, and returns it. */
static uint32_t await_change(r3d_jobs *jobs, r3d_atomic *value, uint32_t old) {
    const double deadline = r3d_now_ms() + SPIN_MS;
    uint32_t now;
    while ((now = r3d_atomic_load(value)) == old && r3d_now_ms() < deadline)
        r3d_thread_yield();
    if (now != old)
        return now;
    r3d_monitor_enter(&jobs->monitor);
    r3d_atomic_add(&jobs->sleepers, 1);
    while ((now = r3d_atomic_load(value)) == old)
        r3d_monitor_wait(&jobs->monitor);
    r3d_atomic_add(&jobs->sleepers, UINT32_MAX);
    r3d_monitor_leave(&jobs->monitor);
    return now;
}

static void run_worker(void *argument) {
    const worker *self = argument;
    r3d_jobs *jobs = self->jobs;
    for (uint32_t run = 0; !r3d_atomic_load(&jobs->stopping);) {
        run = await_change(jobs, &jobs->run, run);
        if (run % 2 == 0)
            continue;
        r3d_atomic_add(&jobs->joined, 1);
        if (r3d_atomic_load(&jobs->run) == run)
            take_jobs(jobs, self->index);
        r3d_atomic_add(&jobs->joined, UINT32_MAX);
        if (r3d_atomic_load(&jobs->run) != run)
            wake_sleepers(jobs);
    }
}

/* The child of a fork has none of the workers, and a monitor that they may hold for ever. It starts
 * no others: POSIX does not promise that it can, and TSan and qemu stop a child that tries. */
static void forget_workers_after_fork(r3d_jobs *jobs) {
    if (jobs->process && jobs->process != r3d_process_id()) {
        jobs->process = 0;
        jobs->threads.count = 1;
    }
}

static void start_workers(r3d_jobs *jobs) {
    uint32_t count = 1;
    jobs->process = r3d_monitor_init(&jobs->monitor) ? r3d_process_id() : 0;
    for (; jobs->process && count < jobs->threads.count; count++) {
        worker *next = &jobs->workers[count];
        *next =
            (worker){.thread = {.run = run_worker, .argument = next}, .jobs = jobs, .index = count};
        if (!r3d_thread_start(&next->thread))
            break;
#ifdef _WIN32
        r3d_processor_assign(next->thread.handle, count);
#endif
    }
    jobs->threads.count = count;
}

uint32_t r3d_thread_count(const r3d_threads *threads) {
    if (threads->count)
        return threads->count;
    const uint32_t cores = r3d_core_count();
    return cores < R3D_MAX_THREADS ? cores : R3D_MAX_THREADS;
}

r3d_jobs *r3d_jobs_create(r3d_heap *heap, const r3d_threads *threads, r3d_error *error) {
    if (threads->count > R3D_MAX_THREADS) {
        r3d_error_set(error, R3D_ERROR_LIMIT, "%u threads are more than the limit of %d",
                      (unsigned)threads->count, R3D_MAX_THREADS);
        return NULL;
    }
    const uint32_t count = r3d_thread_count(threads);
    r3d_jobs *jobs = r3d_heap_zeroed(heap, 1, sizeof *jobs + count * sizeof(worker));
    if (!jobs) {
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the thread pool");
        return NULL;
    }
    jobs->heap = heap;
    jobs->threads = *threads;
    jobs->threads.count = count;
    return jobs;
}

void r3d_jobs_destroy(r3d_jobs *jobs) {
    if (!jobs)
        return;
    forget_workers_after_fork(jobs);
    if (jobs->process) {
        r3d_atomic_swap(&jobs->stopping, 1);
        r3d_atomic_add(&jobs->run, 2);
        wake_sleepers(jobs);
        for (uint32_t i = 1; i < jobs->threads.count; i++)
            r3d_thread_join(&jobs->workers[i].thread);
        r3d_monitor_finish(&jobs->monitor);
    }
    r3d_heap_free(jobs->heap, jobs);
}

uint32_t r3d_jobs_worker_count(const r3d_jobs *jobs) { return jobs->threads.count; }

void r3d_jobs_run(r3d_jobs *jobs, uint32_t count,
                  void (*job)(void *context, uint32_t index, uint32_t worker), void *context) {
    jobs->job = job;
    jobs->context = context;
    jobs->count = count;
    r3d_atomic_swap(&jobs->next, 0);
    forget_workers_after_fork(jobs);
    if (count < 2 || jobs->threads.count < 2) {
        take_jobs(jobs, 0);
        return;
    }
    if (jobs->threads.parallel_for) {
        const uint32_t tasks = count < jobs->threads.count ? count : jobs->threads.count;
        jobs->threads.parallel_for(jobs->threads.user, tasks, take_jobs, jobs);
        return;
    }
    if (!jobs->process)
        start_workers(jobs);
    r3d_atomic_add(&jobs->run, 1);
    wake_sleepers(jobs);
    take_jobs(jobs, 0);
    r3d_atomic_add(&jobs->run, 1);
    for (uint32_t joined = r3d_atomic_load(&jobs->joined); joined;)
        joined = await_change(jobs, &jobs->joined, joined);
}
