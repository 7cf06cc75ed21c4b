/* A parallel-for, on r3d's own pool or on the host's. r3d/backend.h declares how to run it. */
#ifndef R3D_BASE_JOBS_H
#define R3D_BASE_JOBS_H

#include "base/heap.h"
#include "r3d/backend.h"

/* The count that was asked for, or the default. */
uint32_t r3d_thread_count(const r3d_threads *threads);

/* Threads start with the first run that can use them; those that cannot start are done without.
 * So are those that a fork between two runs has left behind.
 * On r3d's own pool, worker 0 is the calling thread. `heap` must outlive the jobs. */
r3d_jobs *r3d_jobs_create(r3d_heap *heap, const r3d_threads *threads, r3d_error *error);
void r3d_jobs_destroy(r3d_jobs *jobs);

#endif
