/* Growable arrays. An array is a typed pointer to a block of a heap, or NULL while it is empty; the
 * block knows its own capacity. `array` is the address of that pointer, and `size` that of an item.
 * Growth is geometric, so appending takes linear time. A failure leaves the array as it was. */
#ifndef R3D_BASE_ARRAY_H
#define R3D_BASE_ARRAY_H

#include "base/heap.h"

/* Makes room for `count` items in all. */
bool r3d_array_reserve(r3d_heap *heap, void *array, size_t count, size_t size);

#endif
