#include "lower/pass.h"

void r3d_pass_restart(const r3d_pass *pass) {
    r3d_arena_reset(pass->arena);
    pass->arena->is_sparing = pass->target.band_rows;
    for (uint32_t i = 0; i < r3d_jobs_worker_count(pass->jobs); i++)
        pass->cursors[i] = (r3d_cursor){.arena = pass->arena};
}

typedef struct list_jobs {
    const r3d_pass *pass;
    uint32_t count, per_job;
    r3d_list_job *job;
    void *context;
    r3d_list *lists;
} list_jobs;

static void run_job(void *context, uint32_t index, uint32_t worker) {
    const list_jobs *self = context;
    r3d_list list = {0};
    r3d_writer writer;
    r3d_writer_start(&writer, &list, &self->pass->cursors[worker]);
    const uint32_t first = index * self->per_job;
    const uint32_t end = self->count - first < self->per_job ? self->count : first + self->per_job;
    self->job(self->context, first, end, &writer, worker);
    r3d_writer_flush(&writer);
    self->lists[index] = list;
}

r3d_list r3d_pass_write(const r3d_pass *pass, uint32_t count, uint32_t per_job, r3d_list_job *job,
                        void *context) {
    const uint32_t jobs = (count + per_job - 1) / per_job;
    r3d_list all = {0}, *lists = r3d_arena_alloc(pass->arena, jobs, sizeof *lists);
    if (pass->arena->failed)
        return all;
    r3d_jobs_run(pass->jobs, jobs, run_job,
                 &(list_jobs){pass, count, per_job, job, context, lists});
    for (uint32_t i = 0; i < jobs; i++)
        r3d_list_join(&all, &lists[i]);
    return all;
}
