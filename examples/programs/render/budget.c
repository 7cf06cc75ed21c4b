#include "budget.h"

#include <stdlib.h>
#include <string.h>

static uint32_t limit_megabytes;
static uint64_t used_bytes;
static bool exceeded;

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    const uint64_t used = used_bytes - old_size + new_size;
    if (used > (uint64_t)limit_megabytes << 20) {
        exceeded = true;
        return NULL;
    }
    void *resized = NULL;
    if (new_size)
        resized = realloc(block, new_size);
    else
        free(block);
    if (resized || !new_size)
        used_bytes = used;
    return resized;
}

r3d_allocator budget_start(uint32_t megabytes) {
    limit_megabytes = megabytes;
    return (r3d_allocator){.reallocate = megabytes ? reallocate : NULL};
}

bool budget_explain(const char *task, r3d_error *error) {
    /* A load is also given the limit itself, and may meet it before it asks the allocator. */
    const bool met = error->code == R3D_ERROR_LIMIT
                         ? limit_megabytes && strstr(error->message, "(max_memory)")
                         : exceeded && error->code == R3D_ERROR_MEMORY;
    exceeded = false;
    if (met)
        r3d_error_set(error, R3D_ERROR_LIMIT,
                      "%s needs more than the memory limit of %u MB (--max-memory)", task,
                      limit_megabytes);
    return met;
}
