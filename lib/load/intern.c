#include "load/intern.h"

uint32_t r3d_intern(r3d_task *task, r3d_names *names, const void *key, size_t length, void *values,
                    const void *value, size_t size) {
    uint32_t count = names->count;
    void *room = values ? r3d_task_extend(task, values, &count, 1, size) : NULL;
    if (room)
        memcpy(room, value, size);
    const uint32_t index =
        room || !values ? r3d_names_add(task->heap, names, key, length) : R3D_NONE;
    if (index == R3D_NONE)
        r3d_task_out_of_memory(task);
    return index;
}

uint32_t r3d_intern_text(r3d_task *task, r3d_names *names, const char *text) {
    return r3d_intern(task, names, text, strlen(text), NULL, NULL, 0);
}
