/* A radix sort. */
#ifndef R3D_BASE_SORT_H
#define R3D_BASE_SORT_H

#include "base/arena.h"

#include <string.h>

typedef struct r3d_keyed {
    uint64_t key;
    uint32_t value;
} r3d_keyed;

/* Floats that are not negative sort as their bits do. */
static inline uint32_t r3d_float_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Sorts by rising key, keeping ties in order. Returns the array that holds the result, which need
 * not be `items`; NULL if `items` is, or if memory ran out. */
r3d_keyed *r3d_sort(r3d_keyed *items, uint32_t count, r3d_arena *arena);
/* The same with a second array from the caller. */
r3d_keyed *r3d_sort_with(r3d_keyed *items, r3d_keyed *spare, uint32_t count);

#endif
