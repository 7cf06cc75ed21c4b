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
} r3d_task;

/* These set the error and return false. Only for the caller's thread. */
bool r3d_task_fail(r3d_task *task, r3d_status code, const char *format, ...) R3D_PRINTF(3, 4);
bool r3d_task_out_of_memory(r3d_task *task);

/* As the heap's and the array's, but they set the error. */
void *r3d_task_alloc(r3d_task *task, size_t count, size_t size);
void *r3d_task_zeroed(r3d_task *task, size_t count, size_t size);
bool r3d_task_reserve(r3d_task *task, void *array, size_t count, size_t size);
void *r3d_task_extend(r3d_task *task, void *array, uint32_t *count, size_t more, size_t size);

/* Reports progress, which never goes back. False if the host cancels. */
bool r3d_task_advance(r3d_task *task, float fraction);

/* As r3d_jobs_run, with progress rising to `fraction`. False if the host cancels. */
bool r3d_task_run(r3d_task *task, uint32_t count,
                  void (*job)(void *context, uint32_t index, uint32_t worker), void *context,
                  float fraction);

/* Long arrays are shared out in slices of a fixed size, so that sums do not depend on threads. */
#define R3D_SLICE 16384u

static inline uint32_t r3d_slice_count(uint32_t count) {
    return count / R3D_SLICE + (count % R3D_SLICE != 0);
}
static inline uint32_t r3d_slice_end(uint32_t slice, uint32_t count) {
    return count - slice * R3D_SLICE < R3D_SLICE ? count : (slice + 1) * R3D_SLICE;
}

#endif
