#include "budget.h"

#include <stdlib.h>
#include <string.h>

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    memory_budget *budget = user;
    const uint64_t used = budget->used_bytes - old_size + new_size;
    if (used > (uint64_t)budget->megabytes << 20) {
        budget->exceeded = true;
        return NULL;
    }
    void *resized = NULL;
    if (new_size)
        resized = realloc(block, new_size);
    else
        free(block);
    if (resized || !new_size)
        budget->used_bytes = used;
    return resized;
}

r3d_allocator budget_allocator(memory_budget *budget) {
    return (r3d_allocator){budget->megabytes ? reallocate : NULL, budget};
}

static memory_budget of_process;

r3d_allocator budget_start(uint32_t megabytes) {
    of_process.megabytes = megabytes;
    return budget_allocator(&of_process);
}

bool budget_explain(const char *task, r3d_error *error) {
    /* A load is also given the limit itself, and may meet it before it asks the allocator. */
    const bool met = error->code == R3D_ERROR_LIMIT
                         ? of_process.megabytes && strstr(error->message, "(max_memory)")
                         : of_process.exceeded && error->code == R3D_ERROR_MEMORY;
    of_process.exceeded = false;
    if (met)
        r3d_error_set(error, R3D_ERROR_LIMIT,
                      "%s needs more than the memory limit of %u MB (--max-memory)", task,
                      of_process.megabytes);
    return met;
}
