#include "draft_queue.h"

#include "common/thread.h"

#include <stdlib.h>

enum {
    MOST_WAITING = 128,
    MOST_WAITING_BYTES = 16 << 20,
    /* A draft that proves too large is work lost, so after so many failures in a row only one
     * model in so many is tried. */
    PATIENCE = 8
};

typedef struct draft_worker {
    draft_queue *queue;
    native_thread *thread; /* NULL for the taker's own, and for one that could not start */
    draft_maker maker;
} draft_worker;

typedef struct draft_slot {
    model_draft *draft;
    bool done;
} draft_slot;

struct draft_queue {
    uint32_t model_count, worker_count;
    native_monitor *monitor; /* guards the rest, but for the workers */
    uint32_t begun, taken;   /* counts of models */
    uint32_t under_way, failures_in_a_row;
    size_t waiting_bytes;
    bool paused, stopping;
    draft_slot slots[MOST_WAITING]; /* a ring, by model */
    draft_worker workers[];
};

static bool may_begin(const draft_queue *queue) {
    return !queue->paused && queue->begun < queue->model_count &&
           queue->begun - queue->taken < MOST_WAITING && queue->waiting_bytes < MOST_WAITING_BYTES;
}

/* Called within the monitor, which it leaves meanwhile. */
static void work_or_wait(draft_worker *worker) {
    draft_queue *queue = worker->queue;
    if (!may_begin(queue)) {
        monitor_wait(queue->monitor);
        return;
    }
    const uint32_t model = queue->begun++;
    model_draft *draft = NULL;
    if (queue->failures_in_a_row < PATIENCE || model % PATIENCE == 0) {
        queue->under_way++;
        monitor_leave(queue->monitor);
        draft = draft_create(&worker->maker, model);
        monitor_enter(queue->monitor);
        queue->under_way--;
    }
    queue->failures_in_a_row = draft ? 0 : queue->failures_in_a_row + 1;
    queue->waiting_bytes += draft ? draft->bytes : 0;
    queue->slots[model % MOST_WAITING] = (draft_slot){draft, true};
    monitor_wake_all(queue->monitor);
}

static void run_worker(void *argument) {
    draft_worker *worker = argument;
    monitor_enter(worker->queue->monitor);
    while (!worker->queue->stopping)
        work_or_wait(worker);
    monitor_leave(worker->queue->monitor);
}

draft_queue *draft_queue_create(const program_options *options) {
    const uint32_t threads = options->renderer.threads.count;
    const uint32_t count = threads < options->model_count ? threads : options->model_count;
    if (count < 2 || !drafts_suit(options))
        return NULL;
    draft_queue *queue = calloc(1, sizeof *queue + count * sizeof(draft_worker));
    native_monitor *monitor = queue ? monitor_create() : NULL;
    if (!monitor) {
        free(queue);
        return NULL;
    }
    queue->monitor = monitor;
    queue->model_count = options->model_count;
    queue->worker_count = count;
    for (uint32_t i = 0; i < count; i++) {
        draft_worker *worker = &queue->workers[i];
        worker->queue = queue;
        draft_maker_init(&worker->maker, options, (threads + i) / count);
        worker->thread = i ? thread_start(run_worker, worker) : NULL;
    }
    return queue;
}

void draft_queue_destroy(draft_queue *queue) {
    if (!queue)
        return;
    monitor_enter(queue->monitor);
    queue->stopping = true;
    monitor_wake_all(queue->monitor);
    monitor_leave(queue->monitor);
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        if (queue->workers[i].thread)
            thread_join(queue->workers[i].thread);
        draft_maker_finish(&queue->workers[i].maker);
    }
    for (uint32_t i = 0; i < MOST_WAITING; i++)
        draft_destroy(queue->slots[i].draft);
    monitor_destroy(queue->monitor);
    free(queue);
}

model_draft *draft_queue_take(draft_queue *queue) {
    if (!queue)
        return NULL;
    monitor_enter(queue->monitor);
    draft_slot *slot = &queue->slots[queue->taken % MOST_WAITING];
    /* Ahead of a model that has no draft, the workers would only have to be waited for. */
    if (!slot->done || slot->draft) {
        queue->paused = false;
        monitor_wake_all(queue->monitor);
    }
    while (!slot->done)
        work_or_wait(&queue->workers[0]);
    model_draft *draft = slot->draft;
    *slot = (draft_slot){0};
    queue->taken++;
    queue->waiting_bytes -= draft ? draft->bytes : 0;
    monitor_wake_all(queue->monitor);
    monitor_leave(queue->monitor);
    return draft;
}

void draft_queue_pause(draft_queue *queue) {
    if (!queue)
        return;
    monitor_enter(queue->monitor);
    queue->paused = true;
    while (queue->under_way)
        monitor_wait(queue->monitor);
    monitor_leave(queue->monitor);
}
