#include "base/sort.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

uint64_t r3d_buckets_sum(uint32_t *starts, size_t buckets) {
    uint64_t total = 0;
    for (size_t i = 1; i <= buckets; i++) {
        const uint32_t count = starts[i];
        starts[i] = (uint32_t)total;
        total += count;
    }
    return total;
}

static void sort_digit(const r3d_keyed *from, r3d_keyed *to, uint32_t count, uint32_t shift) {
    uint32_t starts[DIGITS + 1];
    r3d_buckets_clear(starts, DIGITS);
    for (uint32_t i = 0; i < count; i++)
        r3d_buckets_count(starts, from[i].key >> shift & (DIGITS - 1));
    r3d_buckets_sum(starts, DIGITS);
    for (uint32_t i = 0; i < count; i++)
        to[r3d_buckets_place(starts, from[i].key >> shift & (DIGITS - 1))] = from[i];
}

r3d_keyed *r3d_sort(r3d_keyed *items, uint32_t count, r3d_arena *arena) {
    r3d_keyed *spare = r3d_arena_alloc(arena, count, sizeof *spare);
    return items && spare ? r3d_sort_with(items, spare, count) : NULL;
}

r3d_keyed *r3d_sort_with(r3d_keyed *items, r3d_keyed *spare, uint32_t count) {
    uint64_t varying = 0;
    for (uint32_t i = 1; i < count; i++)
        varying |= items[i].key ^ items[0].key;
    for (uint32_t shift = 0; shift < 64; shift++) {
        if (!(varying >> shift & 1))
            continue;
        sort_digit(items, spare, count, shift);
        shift += DIGIT_BITS - 1;
        r3d_keyed *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}
