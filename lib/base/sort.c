#include "base/sort.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static void sort_digit(const r3d_keyed *from, r3d_keyed *to, uint32_t count, uint32_t shift) {
    uint32_t next[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++)
        next[from[i].key >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, start = 0; digit < DIGITS; digit++) {
        const uint32_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++)
        to[next[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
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
