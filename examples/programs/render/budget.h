/* --max-memory: one limit for the process's loads, renderers and backends, which must take turns,
 * as the steps of a run do. */
#ifndef RENDER_BUDGET_H
#define RENDER_BUDGET_H

#include <r3d/r3d.h>

/* Sets the limit, where 0 is none, and returns the allocator that holds to it. */
r3d_allocator budget_start(uint32_t megabytes);

/* If the limit caused this failure, words it so and returns true. `task` is "loading" or such. */
bool budget_explain(const char *task, r3d_error *error);

#endif
