/* Limits on the memory of loads, renderers and backends. Those that share one must take turns, as
 * the steps of a run do. */
#ifndef RENDER_BUDGET_H
#define RENDER_BUDGET_H

#include <r3d/r3d.h>

typedef struct memory_budget {
    uint32_t megabytes; /* 0 for no limit */
    uint64_t used_bytes;
    bool exceeded; /* it has refused something */
} memory_budget;

/* The budget must outlive what is allocated. */
r3d_allocator budget_allocator(memory_budget *budget);

/* Sets the process's own limit, for --max-memory, and returns the allocator that holds to it. */
r3d_allocator budget_start(uint32_t megabytes);

/* If that limit caused this failure, words it so and returns true. `task` is "loading" or such. */
bool budget_explain(const char *task, r3d_error *error);

#endif
