#include "base/task.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool r3d_task_fail(r3d_task *task, r3d_status code, const char *format, ...) {
    char text[sizeof task->error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    r3d_lock(&task->error_lock);
    r3d_error_set(&task->error, code, "%s: %s", task->subject, text);
    r3d_unlock(&task->error_lock);
    return false;
}

static bool has_failed(r3d_task *task) {
    r3d_lock(&task->error_lock);
    const bool failed = task->error.code != R3D_OK;
    r3d_unlock(&task->error_lock);
    return failed;
}

bool r3d_task_out_of_memory(r3d_task *task) {
    r3d_lock(&task->heap->lock);
    const bool over_limit = task->heap->over_limit;
    r3d_unlock(&task->heap->lock);
    if (over_limit)
        return r3d_task_fail(task, R3D_ERROR_LIMIT,
                             "needs more than the memory limit of %zu bytes (max_memory)",
                             task->heap->limit);
    return r3d_task_fail(task, R3D_ERROR_MEMORY, "out of memory");
}

void *r3d_task_alloc(r3d_task *task, size_t count, size_t size) {
    void *block = r3d_heap_alloc(task->heap, count, size);
    if (!block)
        r3d_task_out_of_memory(task);
    return block;
}

void *r3d_task_zeroed(r3d_task *task, size_t count, size_t size) {
    void *block = r3d_task_alloc(task, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

bool r3d_task_reserve(r3d_task *task, void *array, size_t count, size_t size) {
    return r3d_array_reserve(task->heap, array, count, size) || r3d_task_out_of_memory(task);
}

void *r3d_task_extend(r3d_task *task, void *array, uint32_t *count, size_t more, size_t size) {
    const size_t before = *count;
    /* No heap has room for SIZE_MAX items. */
    if (!r3d_task_reserve(task, array, more < R3D_NONE - before ? before + more : SIZE_MAX, size))
        return NULL;
    *count = (uint32_t)(before + more);
    char *items;
    memcpy(&items, array, sizeof items);
    return items + before * size;
}

void *r3d_task_scratch(r3d_task *task, size_t count, size_t size) {
    void *block = has_failed(task) ? NULL : r3d_task_alloc(task, count, size);
    return r3d_heap_link(task->heap, &task->scratch, block);
}

void *r3d_task_zeroed_scratch(r3d_task *task, size_t count, size_t size) {
    void *block = has_failed(task) ? NULL : r3d_task_zeroed(task, count, size);
    return r3d_heap_link(task->heap, &task->scratch, block);
}

bool r3d_task_advance(r3d_task *task, float fraction) {
    task->fraction = fraction > task->fraction ? fraction : task->fraction;
    if (!task->progress || task->progress(task->progress_user, task->fraction))
        return true;
    return r3d_task_fail(task, R3D_ERROR_CANCELLED, "loading was cancelled");
}

typedef struct wave {
    r3d_task *task;
    void (*job)(void *context, r3d_slice slice);
    void *context;
    uint32_t item_count, slice_size, first_slice;
} wave;

static void run_in_wave(void *context, uint32_t index, uint32_t worker) {
    const wave *w = context;
    const uint32_t slice = w->first_slice + index, first = slice * w->slice_size;
    const uint32_t end =
        w->item_count - first < w->slice_size ? w->item_count : first + w->slice_size;
    if (!has_failed(w->task))
        w->job(w->context, (r3d_slice){slice, first, end, worker});
}

bool r3d_task_run(r3d_task *task, uint32_t count, uint32_t size,
                  void (*job)(void *context, r3d_slice slice), void *context, float fraction) {
    const uint32_t slices = r3d_slice_count(count, size);
    /* Progress belongs to the caller's thread, so the jobs pause for it now and then. */
    const uint32_t most = task->progress ? 64 * r3d_jobs_worker_count(task->jobs) : slices;
    const float start = task->fraction;
    for (wave w = {task, job, context, count, size, 0};
         w.first_slice < slices && !task->error.code;) {
        const uint32_t jobs = slices - w.first_slice < most ? slices - w.first_slice : most;
        r3d_jobs_run(task->jobs, jobs, run_in_wave, &w);
        w.first_slice += jobs;
        r3d_task_advance(task, start + (fraction - start) * (float)w.first_slice / (float)slices);
    }
    return !task->error.code;
}
