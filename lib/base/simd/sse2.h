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
INLINE vi vi_select(vm mask, vi yes, vi no) { return vm_or(vm_and(yes, mask), vm_but(no, mask)); }
INLINE vi vi_min(vi a, vi b) { return vi_select(vi_lt(a, b), a, b); }
INLINE vi vi_max(vi a, vi b) { return vi_select(vi_lt(a, b), b, a); }

INLINE vm vf_lt(vf a, vf b) { return vi_of_bits(_mm_cmplt_ps(a, b)); }
INLINE vm vf_le(vf a, vf b) { return vi_of_bits(_mm_cmple_ps(a, b)); }
INLINE vf vf_select(vm mask, vf yes, vf no) {
    return vf_of_bits(vi_select(mask, vi_of_bits(yes), vi_of_bits(no)));
}

INLINE vi vi_pick(vi table, vi index) {
    int32_t lanes[4], at[4];
    vi_store(lanes, table);
    vi_store(at, vi_and(index, vi_set(3)));
    return _mm_setr_epi32(lanes[at[0]], lanes[at[1]], lanes[at[2]], lanes[at[3]]);
}

INLINE uint32_t vi_append(uint32_t *to, vi v, uint32_t bits) {
    uint32_t lanes[4], count = 0;
    vi_store(lanes, v);
    for (uint32_t i = 0; i < 4; i++) {
        to[count] = lanes[i];
        count += bits >> i & 1;
    }
    return count;
}

INLINE void vf_store_quads(float *to, vf x, vf y, vf z) {
    const vf low = _mm_unpacklo_ps(x, y), high = _mm_unpackhi_ps(x, y);
    vf_store(to, _mm_shuffle_ps(low, z, 0x04));
    vf_store(to + 4, _mm_shuffle_ps(low, z, 0x5E));
    vf_store(to + 8, _mm_shuffle_ps(high, z, 0xA4));
    vf_store(to + 12, _mm_shuffle_ps(high, z, 0xFE));
}

INLINE vf3 vf_gather_quads(const float *quads, const uint32_t *index) {
    const vf a = vf_load(quads + index[0]), b = vf_load(quads + index[1]);
    const vf c = vf_load(quads + index[2]), d = vf_load(quads + index[3]);
    const vf ab = _mm_unpacklo_ps(a, b), cd = _mm_unpacklo_ps(c, d);
    return (vf3){_mm_movelh_ps(ab, cd), _mm_movehl_ps(cd, ab),
                 _mm_movelh_ps(_mm_unpackhi_ps(a, b), _mm_unpackhi_ps(c, d))};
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
