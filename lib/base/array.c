#include "base/array.h"

#include <string.h>

bool r3d_array_reserve(r3d_heap *heap, void *array, size_t count, size_t size) {
    /* The pointer is copied as bytes, because it is no `void *`. */
    void *items;
    memcpy(&items, array, sizeof items);
    const size_t held = r3d_heap_block_size(items) / size, grown = held + held / 2 + 8;
    if (items && count <= held)
        return true;
    items = r3d_heap_resize(heap, items, count > grown ? count : grown, size);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}
