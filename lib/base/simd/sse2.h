/* Four lanes of SSE2. scalar.h says what each operation means. */
#ifndef R3D_BASE_SIMD_SSE2_H
#define R3D_BASE_SIMD_SSE2_H

#include <emmintrin.h>

#define LANES 4
#define R3D_KERNEL(name) name##_sse2

typedef __m128 vf;
typedef __m128i vi;
typedef __m128i vm;

#define OP(name) _mm_##name
#define ON_BITS(name) _mm_##name##_si128
#define AS_FLOATS _mm_castsi128_ps
#include "base/simd/x86.h"

INLINE vm vm_and(vm a, vm b) { return _mm_and_si128(a, b); }
INLINE vm vm_or(vm a, vm b) { return _mm_or_si128(a, b); }
INLINE vm vm_but(vm a, vm except) { return _mm_andnot_si128(except, a); }
INLINE uint32_t vm_bits(vm mask) { return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(mask)); }

INLINE vi vi_mul(vi a, vi b) {
    const vi even = _mm_mul_epu32(a, b),
             odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 8), _mm_shuffle_epi32(odd, 8));
}
INLINE vm vi_eq(vi a, vi b) { return _mm_cmpeq_epi32(a, b); }
INLINE vm vi_lt(vi a, vi b) { return _mm_cmplt_epi32(a, b); }
INLINE vm vi_is_negative(vi v) { return vi_sar(v, 31); }
INLINE vi vi_select(vm mask, vi yes, vi no) { return vm_or(vm_and(yes, mask), vm_but(no, mask)); }
INLINE vi vi_min(vi a, vi b) { return vi_select(vi_lt(a, b), a, b); }
INLINE vi vi_max(vi a, vi b) { return vi_select(vi_lt(a, b), b, a); }

INLINE vm vf_lt(vf a, vf b) { return vi_of_bits(_mm_cmplt_ps(a, b)); }
INLINE vm vf_le(vf a, vf b) { return vi_of_bits(_mm_cmple_ps(a, b)); }
INLINE vf vf_select(vm mask, vf yes, vf no) {
    return vf_of_bits(vi_select(mask, vi_of_bits(yes), vi_of_bits(no)));
}

INLINE vi vf4_to_bytes(vf4 v) {
    const vi fours = saturate_fours(v), pairs = _mm_unpacklo_epi8(fours, _mm_srli_si128(fours, 8));
    return _mm_unpacklo_epi16(pairs, _mm_srli_si128(pairs, 8));
}

INLINE vi vi_pick(vi table, vi index) {
    int32_t lanes[4], at[4];
    vi_store(lanes, table);
    vi_store(at, vi_and(index, vi_set(3)));
    return _mm_setr_epi32(lanes[at[0]], lanes[at[1]], lanes[at[2]], lanes[at[3]]);
}

INLINE vi vi_compress(vi v, uint32_t bits) {
    const uint8_t *at = (const uint8_t *)&r3d_set_bits[bits];
    int32_t lanes[4];
    vi_store(lanes, v);
    return _mm_setr_epi32(lanes[at[0]], lanes[at[1]], lanes[at[2]], lanes[3]);
}

INLINE vi vi_expand(const uint32_t *from, uint32_t bits) {
    const vi own = _mm_setr_epi32(1, 2, 4, 8);
    return vi_and(_mm_setr_epi32((int32_t)from[0], (int32_t)from[bits & 1],
                                 (int32_t)from[r3d_bit_counts[bits & 3]],
                                 (int32_t)from[r3d_bit_counts[bits & 7]]),
                  _mm_cmpeq_epi32(vi_and(vi_set((int32_t)bits), own), own));
}

#define HAS_OWN_BIT_NUMBERS
INLINE vi vi_bit_numbers(uint32_t bits) {
    const vi bytes = _mm_cvtsi32_si128((int32_t)r3d_set_bits[bits]);
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(bytes, vi_set(0)), vi_set(0));
}

INLINE int32_t vi_greatest(vi v) {
    v = vi_max(v, _mm_shuffle_epi32(v, 0x4E));
    return _mm_cvtsi128_si32(vi_max(v, _mm_shuffle_epi32(v, 0xB1)));
}

INLINE void vf4_store_quads(float *to, vf4 v) {
    const vf4 quads = transpose_fours(v);
    vf_store(to, quads.x);
    vf_store(to + 4, quads.y);
    vf_store(to + 8, quads.z);
    vf_store(to + 12, quads.w);
}

INLINE vf4 vf4_gather_quads(const float *quads, const uint32_t *index) {
    return transpose_fours((vf4){vf_load(quads + index[0]), vf_load(quads + index[1]),
                                 vf_load(quads + index[2]), vf_load(quads + index[3])});
}

INLINE vf load_two_pairs(const void *first, const void *second) {
    return vf_of_bits(_mm_unpacklo_epi64(_mm_loadl_epi64(first), _mm_loadl_epi64(second)));
}

INLINE void vi_gather_pairs(const uint32_t *words, const uint32_t *index, vi pair[2]) {
    const vf low = load_two_pairs(words + index[0], words + index[1]);
    const vf high = load_two_pairs(words + index[2], words + index[3]);
    pair[0] = vi_of_bits(_mm_shuffle_ps(low, high, 0x88));
    pair[1] = vi_of_bits(_mm_shuffle_ps(low, high, 0xDD));
}

INLINE vi vi_load_fours(const uint32_t *from, size_t stride) {
    (void)stride;
    return vi_load(from);
}

#endif
