/* A counting sort, and a radix sort that is made of it. */
#ifndef R3D_BASE_SORT_H
#define R3D_BASE_SORT_H

#include "base/arena.h"

#include <string.h>

/* The counting sort comes in steps, so that the caller's own loops find the keys and move the
 * items: clear, count each item, sum, and place each item. `starts` has an entry for each bucket
 * and one more. A bucket keeps the order in which its items were placed, and in the end bucket b
 * has the places from starts[b] up to starts[b + 1]. */
static inline void r3d_buckets_clear(uint32_t *starts, size_t buckets) {
    memset(starts, 0, (buckets + 1) * sizeof *starts);
}

static inline void r3d_buckets_count(uint32_t *starts, size_t bucket) { starts[bucket + 1]++; }
static inline void r3d_buckets_count_many(uint32_t *starts, size_t bucket, uint32_t count) {
    starts[bucket + 1] += count;
}

/* Returns the number of items. More than UINT32_MAX cannot be placed. */
uint64_t r3d_buckets_sum(uint32_t *starts, size_t buckets);

static inline uint32_t r3d_buckets_place(uint32_t *starts, size_t bucket) {
    return starts[bucket + 1]++;
}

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

/* For any number. */
static inline uint64_t r3d_double_key(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Sorts by rising key, keeping ties in order. Returns the array that holds the result, which need
 * not be `items`; NULL if `items` is, or if memory ran out. */
r3d_keyed *r3d_sort(r3d_keyed *items, uint32_t count, r3d_arena *arena);
/* The same with a second array from the caller. */
r3d_keyed *r3d_sort_with(r3d_keyed *items, r3d_keyed *spare, uint32_t count);

#endif
