#include "base/array.h"

#include <string.h>

/* The pointer is copied as bytes, because it is no `void *`. */
static char *items_of(const void *array) {
    char *items;
    memcpy(&items, array, sizeof items);
    return items;
}

bool r3d_array_reserve(r3d_heap *heap, void *array, size_t count, size_t size) {
    char *items = items_of(array);
    const size_t held = r3d_heap_block_size(items) / size, grown = held + held / 2 + 8;
    if (items && count <= held)
        return true;
    items = r3d_heap_resize(heap, items, count > grown ? count : grown, size);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}

void *r3d_array_extend(r3d_heap *heap, void *array, uint32_t *count, size_t more, size_t size) {
    const size_t before = *count;
    if (more >= R3D_NONE - before || !r3d_array_reserve(heap, array, before + more, size))
        return NULL;
    *count = (uint32_t)(before + more);
    return items_of(array) + before * size;
}
