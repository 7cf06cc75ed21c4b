/* Vectors of LANES floats (vf), 32-bit integers (vi) or truth values (vm), for kernels that are
 * written once and compiled per instruction set. simd/scalar.h says what each operation means.
 *
 * Every set gives the same bits, so long as a kernel
 *  - clamps a float before it converts it, with the suspect value as the first argument, and
 *  - lets no lane's result depend on its neighbours, or on the order of lanes and vectors. */
#ifndef R3D_BASE_SIMD_H
#define R3D_BASE_SIMD_H

#include "base/bits.h"
#include "base/cpu.h"
#include "base/inline.h"

#include <string.h>

#define MAX_LANES 16

#if defined(R3D_FOR_AVX512)
#include "base/simd/avx512.h"
#elif defined(R3D_FOR_AVX2)
#include "base/simd/avx2.h"
#elif defined(R3D_FOR_SSE2)
#include "base/simd/sse2.h"
#elif defined(R3D_FOR_NEON)
#include "base/simd/neon.h"
#else
#include "base/simd/scalar.h"
#endif

#define ALL_LANES ((1u << LANES) - 1)

INLINE vi vi_lane_numbers(void) {
    static const uint32_t numbers[MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(numbers);
}

/* The lanes that hold items, in the vector that starts at item `first` of `count`. */
INLINE vm vm_live(uint32_t first, uint32_t count) {
    return vi_lt(vi_lane_numbers(), vi_set((int32_t)(count - first)));
}

/* Of a mask's bits. */
INLINE uint32_t count_lanes(uint32_t bits) {
    return LANES == 1 ? bits : LANES == 4 ? r3d_bit_counts[bits] : r3d_count_bits(bits);
}

/* Stores the lanes whose bits are set, closed up, and returns how many. Writes a whole vector. */
INLINE uint32_t vi_append(uint32_t *to, vi v, uint32_t bits) {
    vi_store(to, vi_compress(v, bits));
    return count_lanes(bits);
}

INLINE vf vf_compress(vf v, uint32_t bits) { return vf_of_bits(vi_compress(vi_of_bits(v), bits)); }

#ifndef HAS_OWN_BIT_NUMBERS
/* The numbers of the lanes whose bits are set, closed up. */
INLINE vi vi_bit_numbers(uint32_t bits) { return vi_compress(vi_lane_numbers(), bits); }
#endif

INLINE void vi_fill(void *words, size_t count, uint32_t value) {
    char *const bytes = words;
    const size_t whole = count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        vi_store(bytes + 4 * i, vi_set((int32_t)value));
    for (size_t i = whole; i < count; i++)
        memcpy(bytes + 4 * i, &value, sizeof value);
}

INLINE vi vi_low_bits(vi v, uint32_t count) {
    return vi_and(v, vi_set((int32_t)((1u << count) - 1)));
}
INLINE vi vi_min3(const vi v[3]) { return vi_min(vi_min(v[0], v[1]), v[2]); }
INLINE vi vi_max3(const vi v[3]) { return vi_max(vi_max(v[0], v[1]), v[2]); }
INLINE float vf_first(vf v) {
    float lanes[LANES];
    vf_store(lanes, v);
    return lanes[0];
}
INLINE uint32_t vi_first(vi v) {
    uint32_t lanes[LANES];
    vi_store(lanes, v);
    return lanes[0];
}
INLINE vf vf_abs(vf v) { return vf_of_bits(vi_low_bits(vi_of_bits(v), 31)); }
INLINE vf vf_scale(vf v, float factor) { return vf_mul(v, vf_set(factor)); }
/* a * b + c, rounded twice. */
INLINE vf vf_mad(vf a, vf b, vf c) { return vf_add(vf_mul(a, b), c); }
/* A NaN becomes `low`. */
INLINE vf vf_clamp(vf v, float low, float high) {
    return vf_min(vf_max(v, vf_set(low)), vf_set(high));
}

INLINE vf vf_mix(vf from, vf to, vf share) { return vf_mad(vf_sub(to, from), share, from); }
INLINE vf vf_one_minus(vf v) { return vf_sub(vf_set(1), v); }

/* From 0 at 0 to 1 at 1, and level at both. */
INLINE vf smooth_step(vf x) {
    const vf t = vf_clamp(x, 0, 1);
    return vf_mul(vf_mul(t, t), vf_mad(t, vf_set(-2), vf_set(3)));
}

/* To the nearest whole number, for magnitudes below 2^22. */
INLINE vf vf_round(vf v) {
    const vf no_fraction = vf_set(12582912.0f);
    return vf_sub(vf_add(v, no_fraction), no_fraction);
}

/* ax * by - ay * bx for numbers below 2^23: rounded, but with the right sign, and 0 only if it is
 * 0. Floats give the size; where that is small, integers that wrap give the value. */
INLINE vf vi_cross(vi ax, vi ay, vi bx, vi by) {
    const vf rough = vf_sub(vf_mul(vf_of(ax), vf_of(by)), vf_mul(vf_of(ay), vf_of(bx)));
    const vf exact = vf_of(vi_sub(vi_mul(ax, by), vi_mul(ay, bx)));
    return vf_select(vf_lt(vf_abs(rough), vf_set(1e9f)), exact, rough);
}

/* For quads of which three floats count. */
INLINE void vf_store_quads(float *to, vf x, vf y, vf z) { vf4_store_quads(to, (vf4){x, y, z, z}); }
INLINE vf3 vf3_of(vf4 v) { return (vf3){v.x, v.y, v.z}; }
INLINE vf3 vf_gather_quads(const float *quads, const uint32_t *index) {
    return vf3_of(vf4_gather_quads(quads, index));
}

#ifndef HAS_OWN_TABLE
/* Up to 64 vertices of three floats, to be fetched by the corners of primitives. */
typedef struct v_table {
    _Alignas(64) float quads[64 * 4];
} v_table;

INLINE void v_table_put(v_table *table, size_t first, vf3 v) {
    vf_store_quads(table->quads + 4 * first, v.x, v.y, v.z);
}

/* Corner 0, 1 or 2 of a vector of primitives. */
INLINE vf3 v_table_fetch(const v_table *table, const uint32_t *keys, uint32_t corner) {
    uint32_t indices[LANES];
    for (size_t i = 0; i < LANES; i++)
        indices[i] =
            LANES == 1 ? *keys >> 8 * corner & 255 : ((const uint8_t *)keys)[4 * i + corner];
    return vf_gather_quads(table->quads, indices);
}
#endif

/* From primitives' words to their keys in a table. A key's top byte is free. */
INLINE vi v_table_keys(vi words) { return vi_shl(vi_and(words, vi_set(0x3F3F3F)), 2); }

/* The rows are read up to the end of a vector. */
INLINE void v_table_init(v_table *table, const float *a, const float *b, const float *c,
                         uint32_t count) {
    for (size_t i = 0; i < count; i += LANES)
        v_table_put(table, i, (vf3){vf_load(a + i), vf_load(b + i), vf_load(c + i)});
}

INLINE vf3 vf3_set(float x, float y, float z) { return (vf3){vf_set(x), vf_set(y), vf_set(z)}; }
INLINE vf3 vf3_color(r3d_color color) { return vf3_set(color.r, color.g, color.b); }
INLINE vf3 vf3_add(vf3 a, vf3 b) {
    return (vf3){vf_add(a.x, b.x), vf_add(a.y, b.y), vf_add(a.z, b.z)};
}
INLINE vf3 vf3_sub(vf3 a, vf3 b) {
    return (vf3){vf_sub(a.x, b.x), vf_sub(a.y, b.y), vf_sub(a.z, b.z)};
}
INLINE vf3 vf3_mul(vf3 a, vf3 b) {
    return (vf3){vf_mul(a.x, b.x), vf_mul(a.y, b.y), vf_mul(a.z, b.z)};
}
INLINE vf3 vf3_select(vm mask, vf3 yes, vf3 no) {
    return (vf3){vf_select(mask, yes.x, no.x), vf_select(mask, yes.y, no.y),
                 vf_select(mask, yes.z, no.z)};
}
INLINE vf3 vf3_scale(vf3 v, vf s) { return (vf3){vf_mul(v.x, s), vf_mul(v.y, s), vf_mul(v.z, s)}; }
INLINE vf vf3_dot(vf3 a, vf3 b) { return vf_mad(a.x, b.x, vf_mad(a.y, b.y, vf_mul(a.z, b.z))); }
INLINE vf3 vf3_cross(vf3 a, vf3 b) {
    return (vf3){vf_sub(vf_mul(a.y, b.z), vf_mul(a.z, b.y)),
                 vf_sub(vf_mul(a.z, b.x), vf_mul(a.x, b.z)),
                 vf_sub(vf_mul(a.x, b.y), vf_mul(a.y, b.x))};
}
/* v * s + more */
INLINE vf3 vf3_mad(vf3 v, vf s, vf3 more) { return vf3_add(vf3_scale(v, s), more); }
INLINE vf3 vf3_all(vf v) { return (vf3){v, v, v}; }
INLINE vf3 vf3_mix(vf3 from, vf3 to, vf share) { return vf3_mad(vf3_sub(to, from), share, from); }
INLINE vf vf3_least(vf3 v) { return vf_min(vf_min(v.x, v.y), v.z); }
INLINE vf vf3_most(vf3 v) { return vf_max(vf_max(v.x, v.y), v.z); }
INLINE vf3 vf3_clamp(vf3 v, float low, float high) {
    return (vf3){vf_clamp(v.x, low, high), vf_clamp(v.y, low, high), vf_clamp(v.z, low, high)};
}

/* By the rows of a matrix: a direction, and a point. */
INLINE vf vf3_along(const float row[4], vf3 v) {
    return vf3_dot(vf3_set(row[0], row[1], row[2]), v);
}
INLINE vf3 vf3_turn(const float rows[3][4], vf3 v) {
    return (vf3){vf3_along(rows[0], v), vf3_along(rows[1], v), vf3_along(rows[2], v)};
}
INLINE vf3 vf3_move(const float rows[3][4], vf3 v) {
    return vf3_add(vf3_turn(rows, v), vf3_set(rows[0][3], rows[1][3], rows[2][3]));
}

/* 1 / length, and finite for the zero vector. */
INLINE vf vf3_inverse_length(vf3 v) {
    return vf_div(vf_set(1), vf_sqrt(vf_max(vf3_dot(v, v), vf_set(1e-36f))));
}
INLINE vf3 vf3_normalize(vf3 v) { return vf3_scale(v, vf3_inverse_length(v)); }

/* Three rows, `stride` floats apart. */
INLINE vf3 vf3_load(const float *row, size_t stride) {
    return (vf3){vf_load(row), vf_load(row + stride), vf_load(row + 2 * stride)};
}
INLINE void vf3_store(float *row, size_t stride, vf3 v) {
    vf_store(row, v.x);
    vf_store(row + stride, v.y);
    vf_store(row + 2 * stride, v.z);
}

#endif
