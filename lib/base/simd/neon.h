/* Four lanes of 64-bit Arm's NEON. scalar.h says what each operation means. */
#ifndef R3D_BASE_SIMD_NEON_H
#define R3D_BASE_SIMD_NEON_H

#include <arm_neon.h>

#define LANES 4
#define R3D_KERNEL(name) name##_neon

typedef float32x4_t vf;
typedef uint32x4_t vi;
typedef uint32x4_t vm;
typedef struct vf3 {
    vf x, y, z;
} vf3;
typedef struct vf4 {
    vf x, y, z, w;
} vf4;

INLINE vf vf_set(float value) { return vdupq_n_f32(value); }
INLINE vf vf_load(const float *from) { return vld1q_f32(from); }
INLINE void vf_store(float *to, vf v) { vst1q_f32(to, v); }
INLINE vf vf_add(vf a, vf b) { return vaddq_f32(a, b); }
INLINE vf vf_sub(vf a, vf b) { return vsubq_f32(a, b); }
INLINE vf vf_mul(vf a, vf b) { return vmulq_f32(a, b); }
INLINE vf vf_div(vf a, vf b) { return vdivq_f32(a, b); }
INLINE vf vf_sqrt(vf v) { return vsqrtq_f32(v); }
INLINE vm vf_lt(vf a, vf b) { return vcltq_f32(a, b); }
INLINE vm vf_le(vf a, vf b) { return vcleq_f32(a, b); }
INLINE vf vf_select(vm mask, vf yes, vf no) { return vbslq_f32(mask, yes, no); }
/* NEON's own minimum and maximum treat NaNs and signed zeros differently. */
INLINE vf vf_min(vf a, vf b) { return vf_select(vf_lt(a, b), a, b); }
INLINE vf vf_max(vf a, vf b) { return vf_select(vf_lt(b, a), a, b); }

INLINE int32x4_t as_signed(vi v) { return vreinterpretq_s32_u32(v); }
INLINE vi as_unsigned(int32x4_t v) { return vreinterpretq_u32_s32(v); }

INLINE vf vf_of(vi v) { return vcvtq_f32_s32(as_signed(v)); }
INLINE vi vi_of(vf v) { return as_unsigned(vcvtq_s32_f32(v)); }
INLINE vf vf_of_bits(vi v) { return vreinterpretq_f32_u32(v); }
INLINE vi vi_of_bits(vf v) { return vreinterpretq_u32_f32(v); }

INLINE vi vi_set(int32_t value) { return vdupq_n_u32((uint32_t)value); }
INLINE vi vi_load(const void *from) { return vreinterpretq_u32_u8(vld1q_u8(from)); }
INLINE void vi_store(void *to, vi v) { vst1q_u8(to, vreinterpretq_u8_u32(v)); }
INLINE void vi_stream(void *to, vi v) { vi_store(to, v); }
INLINE void v_end_streams(void) {}
INLINE vi vi_add(vi a, vi b) { return vaddq_u32(a, b); }
INLINE vi vi_sub(vi a, vi b) { return vsubq_u32(a, b); }
INLINE vi vi_mul(vi a, vi b) { return vmulq_u32(a, b); }
INLINE vi vi_and(vi a, vi b) { return vandq_u32(a, b); }
INLINE vi vi_or(vi a, vi b) { return vorrq_u32(a, b); }
INLINE vi vi_shl(vi v, uint32_t count) { return vshlq_u32(v, vdupq_n_s32((int32_t)count)); }
INLINE vi vi_shr(vi v, uint32_t count) { return vshlq_u32(v, vdupq_n_s32(-(int32_t)count)); }
INLINE vi vi_sar(vi v, uint32_t count) {
    return as_unsigned(vshlq_s32(as_signed(v), vdupq_n_s32(-(int32_t)count)));
}
INLINE vm vi_eq(vi a, vi b) { return vceqq_u32(a, b); }
INLINE vm vi_lt(vi a, vi b) { return vcltq_s32(as_signed(a), as_signed(b)); }
INLINE vm vi_is_negative(vi v) { return vcltzq_s32(as_signed(v)); }
INLINE vi vi_select(vm mask, vi yes, vi no) { return vbslq_u32(mask, yes, no); }
INLINE vi vi_min(vi a, vi b) { return as_unsigned(vminq_s32(as_signed(a), as_signed(b))); }
INLINE vi vi_max(vi a, vi b) { return as_unsigned(vmaxq_s32(as_signed(a), as_signed(b))); }
INLINE vi vf4_to_bytes(vf4 v) {
    const vi low = vsliq_n_u32(vcvtnq_u32_f32(v.x), vcvtnq_u32_f32(v.y), 8),
             high = vsliq_n_u32(vcvtnq_u32_f32(v.z), vcvtnq_u32_f32(v.w), 8);
    return vsliq_n_u32(low, high, 16);
}
INLINE vi vi_mul_halves(vi a, vi b) {
    return vreinterpretq_u32_u16(vmulq_u16(vreinterpretq_u16_u32(a), vreinterpretq_u16_u32(b)));
}
INLINE vi vi_dot_halves(vi a, vi b) {
    const int16x8_t x = vreinterpretq_s16_u32(a), y = vreinterpretq_s16_u32(b);
    return vreinterpretq_u32_s32(
        vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
}
INLINE vi vi_mul_high_halves(vi a, vi b) {
    const uint16x8_t x = vreinterpretq_u16_u32(a), y = vreinterpretq_u16_u32(b);
    return vreinterpretq_u32_u16(
        vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(x), vget_low_u16(y))),
                   vreinterpretq_u16_u32(vmull_high_u16(x, y))));
}
INLINE vi vi_high_bytes(vi v) {
    return vreinterpretq_u32_u16(vshrq_n_u16(vreinterpretq_u16_u32(v), 8));
}

INLINE vm vm_and(vm a, vm b) { return vandq_u32(a, b); }
INLINE vm vm_or(vm a, vm b) { return vorrq_u32(a, b); }
INLINE vm vm_but(vm a, vm except) { return vbicq_u32(a, except); }
INLINE uint32_t vm_bits(vm mask) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

INLINE vi vi_pick(vi table, vi index) {
    const vi bytes = vmlaq_n_u32(vi_set(0x03020100), index, 0x04040404);
    return vreinterpretq_u32_u8(
        vqtbl1q_u8(vreinterpretq_u8_u32(table), vreinterpretq_u8_u32(bytes)));
}

INLINE vi widen_bytes(const void *from) { return vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(from)))); }

INLINE vi vi_compress(vi v, uint32_t bits) { return vi_pick(v, widen_bytes(&r3d_set_bits[bits])); }

INLINE vi vi_expand(const uint32_t *from, uint32_t bits) {
    const uint64_t set = r3d_bits_as_bytes(bits), before = r3d_sums_below(set);
    return vmulq_u32(vi_pick(vi_load(from), widen_bytes(&before)), widen_bytes(&set));
}

INLINE int32_t vi_greatest(vi v) { return vmaxvq_s32(as_signed(v)); }

INLINE void vf4_store_quads(float *to, vf4 v) {
    const float32x4x4_t rows = {{v.x, v.y, v.z, v.w}};
    vst4q_f32(to, rows);
}

INLINE vf4 vf4_gather_quads(const float *quads, const uint32_t *index) {
    const vf a = vf_load(quads + index[0]), b = vf_load(quads + index[1]);
    const vf c = vf_load(quads + index[2]), d = vf_load(quads + index[3]);
    const vf low[2] = {vzip1q_f32(a, c), vzip1q_f32(b, d)},
             high[2] = {vzip2q_f32(a, c), vzip2q_f32(b, d)};
    return (vf4){vzip1q_f32(low[0], low[1]), vzip2q_f32(low[0], low[1]),
                 vzip1q_f32(high[0], high[1]), vzip2q_f32(high[0], high[1])};
}

INLINE void vi_gather_pairs(const uint32_t *words, const uint32_t *index, vi pair[2]) {
    const vi low = vcombine_u32(vld1_u32(words + index[0]), vld1_u32(words + index[1]));
    const vi high = vcombine_u32(vld1_u32(words + index[2]), vld1_u32(words + index[3]));
    pair[0] = vuzp1q_u32(low, high);
    pair[1] = vuzp2q_u32(low, high);
}

INLINE vi vi_load_fours(const uint32_t *from, size_t stride) {
    (void)stride;
    return vld1q_u32(from);
}

#endif
