#include "budget.h"

#include <stdlib.h>
#include <string.h>

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    memory_budget *budget = user;
    const uint64_t used = budget->used - old_size + new_size;
    if (used > budget_bytes(budget)) {
        budget->exceeded = true;
        return NULL;
    }
    void *resized = NULL;
    if (new_size)
        resized = realloc(block, new_size);
    else
        free(block);
    if (resized || !new_size)
        budget->used = used;
    return resized;
}

r3d_allocator budget_allocator(memory_budget *budget) {
    return (r3d_allocator){budget->megabytes ? reallocate : NULL, budget};
}

bool budget_explain(memory_budget *budget, const char *task, r3d_error *error) {
    /* A load is also given the limit itself, and may meet it before it asks the allocator. */
    const bool met = error->code == R3D_ERROR_LIMIT
                         ? budget->megabytes && strstr(error->message, "(max_memory)")
                         : budget->exceeded && error->code == R3D_ERROR_MEMORY;
    budget->exceeded = false;
    if (met)
        r3d_error_set(error, R3D_ERROR_LIMIT,
                      "%s needs more than the memory limit of %u MB (--max-memory)", task,
                      budget->megabytes);
    return met;
}
