/* --max-memory: one allocator for the load, the renderer and the backends. */
#ifndef RENDER_BUDGET_H
#define RENDER_BUDGET_H

#include <r3d/r3d.h>

/* Those who share it must take turns, as the steps of a run do. */
typedef struct memory_budget {
    uint32_t megabytes; /* 0 is no limit */
    uint64_t used;      /* bytes */
    bool exceeded;
} memory_budget;

static inline uint64_t budget_bytes(const memory_budget *budget) {
    return (uint64_t)budget->megabytes << 20;
}

/* The budget must outlive what is made with this. */
r3d_allocator budget_allocator(memory_budget *budget);

/* If the limit caused this failure, words it so and returns true. `task` is "loading" or such. */
bool budget_explain(memory_budget *budget, const char *task, r3d_error *error);

#endif
