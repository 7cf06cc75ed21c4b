#include "base/table.h"

#include <string.h>

size_t r3d_table_size(size_t count) {
    size_t size = 16;
    while (size < 2 * count)
        size *= 2;
    return size;
}

r3d_table r3d_table_make(uint32_t *slots, size_t size) {
    if (slots)
        memset(slots, 0xFF, size * sizeof *slots);
    return (r3d_table){slots, size};
}
