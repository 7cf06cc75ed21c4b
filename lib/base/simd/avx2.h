/* Eight lanes of AVX2. scalar.h says what each operation means. Gather instructions are slow on
 * many processors, so plain loads and shuffles stand in for them. */
#ifndef R3D_BASE_SIMD_AVX2_H
#define R3D_BASE_SIMD_AVX2_H

#include <immintrin.h>

#define LANES 8
#define R3D_KERNEL(name) name##_avx2

typedef __m256 vf;
typedef __m256i vi;
typedef __m256 vm; /* only the signs count */

#define OP(name) _mm256_##name
#define ON_BITS(name) _mm256_##name##_si256
#define AS_FLOATS _mm256_castsi256_ps
#include "base/simd/x86.h"

INLINE vm vf_lt(vf a, vf b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
INLINE vm vf_le(vf a, vf b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
INLINE vf vf_select(vm mask, vf yes, vf no) {
#if defined(__GNUC__) && !defined(__clang__)
    /* gcc 12 would first widen the signs, with a comparison that nothing needs. */
    vf chosen;
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "xm"(yes), "x"(mask));
    return chosen;
#else
    return _mm256_blendv_ps(no, yes, mask);
#endif
}

INLINE vi vi_mul(vi a, vi b) { return _mm256_mullo_epi32(a, b); }
INLINE vm vi_eq(vi a, vi b) { return vf_of_bits(_mm256_cmpeq_epi32(a, b)); }
INLINE vm vi_lt(vi a, vi b) { return vf_of_bits(_mm256_cmpgt_epi32(b, a)); }
INLINE vm vi_is_negative(vi v) { return vf_of_bits(v); }
INLINE vi vi_select(vm mask, vi yes, vi no) {
    return vi_of_bits(vf_select(mask, vf_of_bits(yes), vf_of_bits(no)));
}
INLINE vi vi_min(vi a, vi b) { return _mm256_min_epi32(a, b); }
INLINE vi vi_max(vi a, vi b) { return _mm256_max_epi32(a, b); }

INLINE vm vm_and(vm a, vm b) { return _mm256_and_ps(a, b); }
INLINE vm vm_or(vm a, vm b) { return _mm256_or_ps(a, b); }
INLINE vm vm_but(vm a, vm except) { return _mm256_andnot_ps(except, a); }
INLINE uint32_t vm_bits(vm mask) { return (uint32_t)_mm256_movemask_ps(mask); }

INLINE vi vi_pick(vi table, vi index) { return _mm256_permutevar8x32_epi32(table, index); }

INLINE vi widen_bytes(const void *from) { return _mm256_cvtepu8_epi32(_mm_loadl_epi64(from)); }

INLINE vi vi_compress(vi v, uint32_t bits) { return vi_pick(v, widen_bytes(&r3d_set_bits[bits])); }

#define HAS_OWN_BIT_NUMBERS
INLINE vi vi_bit_numbers(uint32_t bits) { return widen_bytes(&r3d_set_bits[bits]); }

INLINE vi vi_expand(const uint32_t *from, uint32_t bits) {
    const uint64_t set = r3d_bits_as_bytes(bits), before = r3d_sums_below(set);
    return _mm256_sign_epi32(vi_pick(vi_load(from), widen_bytes(&before)), widen_bytes(&set));
}

INLINE int32_t vi_greatest(vi v) {
    v = vi_max(v, _mm256_shuffle_epi32(v, 0x4E));
    v = vi_max(v, _mm256_shuffle_epi32(v, 0xB1));
    return _mm_cvtsi128_si32(
        _mm_max_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1)));
}

INLINE void vf4_store_quads(float *to, vf4 v) {
    const vf4 quads = transpose_fours(v);
    _mm256_storeu2_m128(to + 16, to, quads.x);
    _mm256_storeu2_m128(to + 20, to + 4, quads.y);
    _mm256_storeu2_m128(to + 24, to + 8, quads.z);
    _mm256_storeu2_m128(to + 28, to + 12, quads.w);
}

INLINE vf load_two_quads(const float *quads, const uint32_t *index) {
    return _mm256_blend_ps(_mm256_castps128_ps256(_mm_loadu_ps(quads + index[0])),
                           _mm256_broadcast_ps((const void *)(quads + index[4])), 0xF0);
}

INLINE vf4 vf4_gather_quads(const float *quads, const uint32_t *index) {
    return transpose_fours((vf4){load_two_quads(quads, index), load_two_quads(quads, index + 1),
                                 load_two_quads(quads, index + 2),
                                 load_two_quads(quads, index + 3)});
}

INLINE vi spread_pair(const void *pair) { return _mm256_broadcastq_epi64(_mm_loadl_epi64(pair)); }

INLINE vf load_four_pairs(const uint32_t *words, const uint32_t *index) {
    const vi low =
        _mm256_blend_epi32(spread_pair(words + index[0]), spread_pair(words + index[1]), 0x0C);
    const vi high =
        _mm256_blend_epi32(spread_pair(words + index[4]), spread_pair(words + index[5]), 0xC0);
    return vf_of_bits(_mm256_blend_epi32(low, high, 0xF0));
}

INLINE void vi_gather_pairs(const uint32_t *words, const uint32_t *index, vi pair[2]) {
    const vf a = load_four_pairs(words, index), b = load_four_pairs(words, index + 2);
    pair[0] = vi_of_bits(_mm256_shuffle_ps(a, b, 0x88));
    pair[1] = vi_of_bits(_mm256_shuffle_ps(a, b, 0xDD));
}

INLINE vi vi_load_fours(const uint32_t *from, size_t stride) {
    return _mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
}

#endif
