/* The operations whose intrinsics differ only by their width. The including file defines the types,
 * and names the intrinsics with OP, ON_BITS and AS_FLOATS. */
#ifndef R3D_BASE_SIMD_X86_H
#define R3D_BASE_SIMD_X86_H

typedef struct vf3 {
    vf x, y, z;
} vf3;
typedef struct vf4 {
    vf x, y, z, w;
} vf4;

INLINE vf vf_set(float value) { return OP(set1_ps)(value); }
INLINE vf vf_load(const float *from) { return OP(loadu_ps)(from); }
INLINE void vf_store(float *to, vf v) { OP(storeu_ps)(to, v); }
INLINE vf vf_add(vf a, vf b) { return OP(add_ps)(a, b); }
INLINE vf vf_sub(vf a, vf b) { return OP(sub_ps)(a, b); }
INLINE vf vf_mul(vf a, vf b) { return OP(mul_ps)(a, b); }
INLINE vf vf_div(vf a, vf b) { return OP(div_ps)(a, b); }
INLINE vf vf_sqrt(vf v) { return OP(sqrt_ps)(v); }
INLINE vf vf_min(vf a, vf b) { return OP(min_ps)(a, b); }
INLINE vf vf_max(vf a, vf b) { return OP(max_ps)(a, b); }

INLINE vf vf_of(vi v) { return OP(cvtepi32_ps)(v); }
INLINE vi vi_of(vf v) { return OP(cvttps_epi32)(v); }
INLINE vf vf_of_bits(vi v) { return AS_FLOATS(v); }
INLINE vi vi_of_bits(vf v) { return ON_BITS(castps)(v); }

INLINE vi vi_set(int32_t value) { return OP(set1_epi32)(value); }
INLINE vi vi_load(const void *from) { return ON_BITS(loadu)(from); }
INLINE void vi_store(void *to, vi v) { ON_BITS(storeu)(to, v); }
INLINE void vi_stream(void *to, vi v) { ON_BITS(stream)(to, v); }
INLINE void v_end_streams(void) { _mm_sfence(); }
INLINE vi vi_add(vi a, vi b) { return OP(add_epi32)(a, b); }
INLINE vi vi_sub(vi a, vi b) { return OP(sub_epi32)(a, b); }
INLINE vi vi_and(vi a, vi b) { return ON_BITS(and)(a, b); }
INLINE vi vi_or(vi a, vi b) { return ON_BITS(or)(a, b); }
INLINE vi vi_shl(vi v, uint32_t count) { return OP(slli_epi32)(v, (uint8_t)count); }
INLINE vi vi_shr(vi v, uint32_t count) { return OP(srli_epi32)(v, (uint8_t)count); }
INLINE vi vi_sar(vi v, uint32_t count) { return OP(srai_epi32)(v, (uint8_t)count); }
INLINE vi vi_mul_halves(vi a, vi b) { return OP(mullo_epi16)(a, b); }
INLINE vi vi_dot_halves(vi a, vi b) { return OP(madd_epi16)(a, b); }
INLINE vi vi_mul_high_halves(vi a, vi b) { return OP(mulhi_epu16)(a, b); }
INLINE vi vi_high_bytes(vi v) { return OP(srli_epi16)(v, 8); }

/* Within each four lanes: the bytes of x, then z, y and w. */
INLINE vi saturate_fours(vf4 v) {
    return OP(packus_epi16)(OP(packs_epi32)(OP(cvtps_epi32)(v.x), OP(cvtps_epi32)(v.z)),
                            OP(packs_epi32)(OP(cvtps_epi32)(v.y), OP(cvtps_epi32)(v.w)));
}

#if LANES > 4
INLINE vi vf4_to_bytes(vf4 v) {
    static const uint32_t order[16] = {0x0C040800, 0x0D050901, 0x0E060A02, 0x0F070B03,
                                       0x0C040800, 0x0D050901, 0x0E060A02, 0x0F070B03,
                                       0x0C040800, 0x0D050901, 0x0E060A02, 0x0F070B03,
                                       0x0C040800, 0x0D050901, 0x0E060A02, 0x0F070B03};
    return OP(shuffle_epi8)(saturate_fours(v), vi_load(order));
}
#endif

/* Within each four lanes. */
INLINE vf4 transpose_fours(vf4 v) {
    const vf low[2] = {OP(unpacklo_ps)(v.x, v.y), OP(unpacklo_ps)(v.z, v.w)};
    const vf high[2] = {OP(unpackhi_ps)(v.x, v.y), OP(unpackhi_ps)(v.z, v.w)};
    return (vf4){OP(shuffle_ps)(low[0], low[1], 0x44), OP(shuffle_ps)(low[0], low[1], 0xEE),
                 OP(shuffle_ps)(high[0], high[1], 0x44), OP(shuffle_ps)(high[0], high[1], 0xEE)};
}

#endif
