/* What every step of a load needs: memory, threads, progress and a place for the error. */
#ifndef R3D_BASE_TASK_H
#define R3D_BASE_TASK_H

#include "base/array.h"
#include "base/jobs.h"

/* Steps return false once `error` is filled in. */
typedef struct r3d_task {
    r3d_heap *heap;
    r3d_jobs *jobs;
    const char *subject; /* opens each message: a file's path */
    bool (*progress)(void *user, float fraction);
    void *progress_user;
    float fraction;
    r3d_error error;
    r3d_atomic error_lock;
    void *scratch; /* a list of the heap's blocks */
} r3d_task;

/* These set the error and return false. A job of r3d_task_run may call them, and allocate. */
bool r3d_task_fail(r3d_task *task, r3d_status code, const char *format, ...) R3D_PRINTF(3, 4);
bool r3d_task_out_of_memory(r3d_task *task);

/* As the heap's and the array's, but they set the error. */
void *r3d_task_alloc(r3d_task *task, size_t count, size_t size);
void *r3d_task_zeroed(r3d_task *task, size_t count, size_t size);
bool r3d_task_reserve(r3d_task *task, void *array, size_t count, size_t size);
/* Adds `more` to an array's `*count`, which stays below R3D_NONE, and returns the first of the new
 * items, uninitialised; or NULL. */
void *r3d_task_extend(r3d_task *task, void *array, uint32_t *count, size_t more, size_t size);

/* Memory that lasts until whoever runs the step frees `scratch`. These return NULL once the task
 * has failed, so of several calls only the last needs a check, and none does before r3d_task_run.
 */
void *r3d_task_scratch(r3d_task *task, size_t count, size_t size);
void *r3d_task_zeroed_scratch(r3d_task *task, size_t count, size_t size);

/* Reports progress, which never goes back. False if the host cancels. Not for jobs. */
bool r3d_task_advance(r3d_task *task, float fraction);

/* Long arrays are shared out in slices of a fixed size, so that sums do not depend on threads. */
#define R3D_SLICE 16384u

/* One job's share of the items. */
typedef struct r3d_slice {
    uint32_t index, first, end;
    uint32_t worker; /* below r3d_jobs_worker_count */
} r3d_slice;

static inline uint32_t r3d_slice_count(uint32_t count, uint32_t size) {
    return count / size + (count % size != 0);
}

/* Runs a job for each `size` of `count` items, with progress rising to `fraction`. No job starts
 * once the task has failed. False if it has, or if the host cancels. */
bool r3d_task_run(r3d_task *task, uint32_t count, uint32_t size,
                  void (*job)(void *context, r3d_slice slice), void *context, float fraction);

#endif
