/* Counting and finding set bits. */
#ifndef R3D_BASE_BITS_H
#define R3D_BASE_BITS_H

#include <stdint.h>

/* For each byte, the numbers of its set bits from the lowest up, one to a byte; and how many. */
extern const uint64_t r3d_set_bits[256];
extern const uint8_t r3d_bit_counts[256];

/* A byte of 0 or 1 for each of eight bits. */
static inline uint64_t r3d_bits_as_bytes(uint32_t bits) {
    const uint64_t ones = UINT64_MAX / 255;
    return ((bits * ones & 0x8040201008040201) + 127 * ones) >> 7 & ones;
}

/* In each byte, the sum of those below it. */
static inline uint64_t r3d_sums_below(uint64_t bytes) { return bytes * (UINT64_MAX / 255) << 8; }

static inline uint32_t r3d_count_bits(uint32_t bits) {
#if defined(__GNUC__) && defined(__POPCNT__)
    return (uint32_t)__builtin_popcount(bits);
#else
    return (uint32_t)r3d_bit_counts[bits & 255] + r3d_bit_counts[bits >> 8 & 255] +
           r3d_bit_counts[bits >> 16 & 255] + r3d_bit_counts[bits >> 24];
#endif
}

/* For bits that are not 0. */
static inline uint32_t r3d_lowest_bit(uint32_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctz(bits);
#else
    return r3d_count_bits(~bits & (bits - 1));
#endif
}

#endif
