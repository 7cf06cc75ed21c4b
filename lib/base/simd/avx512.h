/* Sixteen lanes of AVX-512 F, DQ, BW and VL. scalar.h says what each operation means. */
#ifndef R3D_BASE_SIMD_AVX512_H
#define R3D_BASE_SIMD_AVX512_H

#include <immintrin.h>

#define LANES 16
#define R3D_KERNEL(name) name##_avx512

typedef __m512 vf;
typedef __m512i vi;
typedef __mmask16 vm;

#define OP(name) _mm512_##name
#define ON_BITS(name) _mm512_##name##_si512
#define AS_FLOATS _mm512_castsi512_ps
#include "base/simd/x86.h"

INLINE vm vf_lt(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
INLINE vm vf_le(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
INLINE vf vf_select(vm mask, vf yes, vf no) { return _mm512_mask_blend_ps(mask, no, yes); }

INLINE vi vi_mul(vi a, vi b) { return _mm512_mullo_epi32(a, b); }
INLINE vm vi_eq(vi a, vi b) { return _mm512_cmpeq_epi32_mask(a, b); }
INLINE vm vi_lt(vi a, vi b) { return _mm512_cmplt_epi32_mask(a, b); }
INLINE vm vi_is_negative(vi v) { return _mm512_movepi32_mask(v); }
INLINE vi vi_select(vm mask, vi yes, vi no) { return _mm512_mask_blend_epi32(mask, no, yes); }
INLINE vi vi_min(vi a, vi b) { return _mm512_min_epi32(a, b); }
INLINE vi vi_max(vi a, vi b) { return _mm512_max_epi32(a, b); }

INLINE vm vm_and(vm a, vm b) { return _kand_mask16(a, b); }
INLINE vm vm_or(vm a, vm b) { return _kor_mask16(a, b); }
INLINE vm vm_but(vm a, vm except) { return _kandn_mask16(except, a); }

INLINE uint32_t vm_bits(vm mask) {
#if defined(__GNUC__) && !defined(__clang__)
    /* A comparison clears the rest of its mask register, so gcc 12 merges the widening into it. If
     * the result is then spilled, 16 bits are stored and 32 read back. The empty statement keeps
     * the two apart, which _cvtmask16_u32 does not. */
    __asm__("" : "+k"(mask));
#endif
    return mask;
}

INLINE vi vi_pick(vi table, vi index) { return _mm512_permutexvar_epi32(index, table); }

/* Compressing straight to memory is very slow on Zen 4. */
INLINE vi vi_compress(vi v, uint32_t bits) { return _mm512_mask_compress_epi32(v, (vm)bits, v); }

INLINE vi vi_expand(const uint32_t *from, uint32_t bits) {
    return _mm512_maskz_expand_epi32((vm)bits, vi_load(from));
}

INLINE int32_t vi_greatest(vi v) { return _mm512_reduce_max_epi32(v); }

INLINE void vf4_store_quads(float *to, vf4 v) {
    const vi order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const vf4 quads = transpose_fours(
        (vf4){_mm512_permutexvar_ps(order, v.x), _mm512_permutexvar_ps(order, v.y),
              _mm512_permutexvar_ps(order, v.z), _mm512_permutexvar_ps(order, v.w)});
    vf_store(to, quads.x);
    vf_store(to + 16, quads.y);
    vf_store(to + 32, quads.z);
    vf_store(to + 48, quads.w);
}

INLINE vf load_four_quads(const float *quads, const uint32_t *index) {
    vf all = _mm512_castps128_ps512(_mm_loadu_ps(quads + index[0]));
    all = _mm512_insertf32x4(all, _mm_loadu_ps(quads + index[4]), 1);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(quads + index[8]), 2);
    return _mm512_insertf32x4(all, _mm_loadu_ps(quads + index[12]), 3);
}

INLINE vf4 vf4_gather_quads(const float *quads, const uint32_t *index) {
    return transpose_fours((vf4){load_four_quads(quads, index), load_four_quads(quads, index + 1),
                                 load_four_quads(quads, index + 2),
                                 load_four_quads(quads, index + 3)});
}

INLINE vi load_eight_pairs(const uint32_t *words, const uint32_t *index) {
    vi all = _mm512_broadcastq_epi64(_mm_loadl_epi64((const void *)(words + index[0])));
    for (uint32_t i = 1; i < 8; i++)
        all = _mm512_mask_broadcastq_epi64(all, (__mmask8)(1 << i),
                                           _mm_loadl_epi64((const void *)(words + index[i])));
    return all;
}

INLINE void vi_gather_pairs(const uint32_t *words, const uint32_t *index, vi pair[2]) {
    const vi even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const vi low = load_eight_pairs(words, index), high = load_eight_pairs(words, index + 8);
    pair[0] = _mm512_permutex2var_epi32(low, even, high);
    pair[1] = _mm512_permutex2var_epi32(low, vi_add(even, vi_set(1)), high);
}

INLINE vi vi_load_fours(const uint32_t *from, size_t stride) {
    vi all = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from));
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(from + stride)), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(from + 2 * stride)), 2);
    return _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(from + 3 * stride)), 3);
}

/* A row of 64 fits in four registers, so two permutes fetch from it. */
#define HAS_OWN_TABLE
typedef struct v_table {
    _Alignas(64) float a[64], b[64], c[64];
} v_table;

INLINE void v_table_put(v_table *table, size_t first, vf3 v) {
    vf_store(table->a + first, v.x);
    vf_store(table->b + first, v.y);
    vf_store(table->c + first, v.z);
}

INLINE vf fetch_from_row(const float *row, vi index, vm upper) {
    return vf_select(upper, _mm512_permutex2var_ps(vf_load(row + 32), index, vf_load(row + 48)),
                     _mm512_permutex2var_ps(vf_load(row), index, vf_load(row + 16)));
}

INLINE vf3 v_table_fetch(const v_table *table, const uint32_t *keys, uint32_t corner) {
    const vi index = vi_shr(vi_load(keys), 8 * corner + 2);
    const vm upper = _mm512_test_epi32_mask(index, vi_set(32));
    return (vf3){fetch_from_row(table->a, index, upper), fetch_from_row(table->b, index, upper),
                 fetch_from_row(table->c, index, upper)};
}

#endif
