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
    r3d_error_set(&task->error, code, "%s: %s", task->subject, text);
    return false;
}

bool r3d_task_out_of_memory(r3d_task *task) {
    if (task->heap->over_limit)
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
    void *first = r3d_array_extend(task->heap, array, count, more, size);
    if (!first)
        r3d_task_out_of_memory(task);
    return first;
}

bool r3d_task_advance(r3d_task *task, float fraction) {
    task->fraction = fraction > task->fraction ? fraction : task->fraction;
    if (!task->progress || task->progress(task->progress_user, task->fraction))
        return true;
    return r3d_task_fail(task, R3D_ERROR_CANCELLED, "loading was cancelled");
}

typedef struct wave {
    void (*job)(void *context, uint32_t index, uint32_t worker);
    void *context;
    uint32_t first;
} wave;

static void run_in_wave(void *context, uint32_t index, uint32_t worker) {
    const wave *current = context;
    current->job(current->context, current->first + index, worker);
}

bool r3d_task_run(r3d_task *task, uint32_t count,
                  void (*job)(void *context, uint32_t index, uint32_t worker), void *context,
                  float fraction) {
    /* Progress belongs to the caller's thread, so the jobs pause for it now and then. */
    const uint32_t size = task->progress ? 64 * r3d_jobs_worker_count(task->jobs) : count;
    const float start = task->fraction;
    for (wave next = {job, context, 0}; next.first < count;) {
        const uint32_t jobs = count - next.first < size ? count - next.first : size;
        r3d_jobs_run(task->jobs, jobs, run_in_wave, &next);
        next.first += jobs;
        if (!r3d_task_advance(task, start + (fraction - start) * (float)next.first / (float)count))
            return false;
    }
    return true;
}
