/* Vectors of one lane, in plain C: the meaning of each operation. Loads and stores need no
 * alignment. Integers are signed and wrap. */
#ifndef R3D_BASE_SIMD_SCALAR_H
#define R3D_BASE_SIMD_SCALAR_H

#include <math.h>

#define LANES 1
#define R3D_KERNEL(name) name##_scalar

typedef float vf;
typedef uint32_t vi;
typedef bool vm;
typedef struct vf3 {
    vf x, y, z;
} vf3;
typedef struct vf4 {
    vf x, y, z, w;
} vf4;

INLINE vf vf_set(float value) { return value; }
INLINE vf vf_load(const float *from) { return *from; }
INLINE void vf_store(float *to, vf v) { *to = v; }
INLINE vf vf_add(vf a, vf b) { return a + b; }
INLINE vf vf_sub(vf a, vf b) { return a - b; }
INLINE vf vf_mul(vf a, vf b) { return a * b; }
INLINE vf vf_div(vf a, vf b) { return a / b; }
INLINE vf vf_sqrt(vf v) { return sqrtf(v); }
/* If either is a NaN, these give b. */
INLINE vf vf_min(vf a, vf b) { return a < b ? a : b; }
INLINE vf vf_max(vf a, vf b) { return a > b ? a : b; }
INLINE vm vf_lt(vf a, vf b) { return a < b; }
INLINE vm vf_le(vf a, vf b) { return a <= b; }
INLINE vf vf_select(vm mask, vf yes, vf no) { return mask ? yes : no; }

INLINE vf vf_of(vi v) { return (float)(int32_t)v; }
/* Towards zero. */
INLINE vi vi_of(vf v) { return (uint32_t)(int32_t)v; }
INLINE vf vf_of_bits(vi v) {
    vf same;
    memcpy(&same, &v, sizeof same);
    return same;
}
INLINE vi vi_of_bits(vf v) {
    vi same;
    memcpy(&same, &v, sizeof same);
    return same;
}

INLINE vi vi_set(int32_t value) { return (uint32_t)value; }
INLINE vi vi_load(const void *from) {
    vi v;
    memcpy(&v, from, sizeof v);
    return v;
}
INLINE void vi_store(void *to, vi v) { memcpy(to, &v, sizeof v); }
/* A store past the cache, to an address aligned to the vector. Call v_end_streams before another
 * thread reads it. */
INLINE void vi_stream(void *to, vi v) { vi_store(to, v); }
INLINE void v_end_streams(void) {}
INLINE vi vi_add(vi a, vi b) { return a + b; }
INLINE vi vi_sub(vi a, vi b) { return a - b; }
INLINE vi vi_mul(vi a, vi b) { return a * b; }
INLINE vi vi_and(vi a, vi b) { return a & b; }
INLINE vi vi_or(vi a, vi b) { return a | b; }
INLINE vi vi_shl(vi v, uint32_t count) { return v << count; }
/* shr shifts in zeros, and sar the sign. */
INLINE vi vi_shr(vi v, uint32_t count) { return v >> count; }
INLINE vi vi_sar(vi v, uint32_t count) { return (uint32_t)((int32_t)v >> count); }
INLINE vm vi_eq(vi a, vi b) { return a == b; }
INLINE vm vi_lt(vi a, vi b) { return (int32_t)a < (int32_t)b; }
INLINE vm vi_is_negative(vi v) { return (int32_t)v < 0; }
INLINE vi vi_select(vm mask, vi yes, vi no) { return mask ? yes : no; }
INLINE vi vi_min(vi a, vi b) { return vi_lt(a, b) ? a : b; }
INLINE vi vi_max(vi a, vi b) { return vi_lt(a, b) ? b : a; }

/* Adding 2^23 leaves a whole number in a float's low byte. */
INLINE vi byte_of(vf v) { return vi_of_bits(vf_max(v, 0) + 8388608.0f) & 255; }

/* For values of at most 255: each rounded to a byte, with x lowest. A NaN or less than 0 is 0. */
INLINE vi vf4_to_bytes(vf4 v) {
    return byte_of(v.x) | byte_of(v.y) << 8 | byte_of(v.z) << 16 | byte_of(v.w) << 24;
}

/* Each lane as two 16-bit halves: their products, which must fit, and their high bytes. */
INLINE vi vi_mul_halves(vi a, vi b) {
    return (a & 0xFFFF) * (b & 0xFFFF) | (a >> 16) * (b >> 16) << 16;
}
INLINE vi vi_high_bytes(vi v) { return v >> 8 & 0x00FF00FF; }
/* The sum of the two products, of halves with signs. */
INLINE vi vi_dot_halves(vi a, vi b) {
    return (vi)((int16_t)a * (int16_t)b) + (vi)((int16_t)(a >> 16) * (int16_t)(b >> 16));
}
/* The high 16 bits of each product, of halves with no sign. */
INLINE vi vi_mul_high_halves(vi a, vi b) {
    return (a & 0xFFFF) * (b & 0xFFFF) >> 16 | ((a >> 16) * (b >> 16) & 0xFFFF0000);
}

INLINE vm vm_and(vm a, vm b) { return a & b; }
INLINE vm vm_or(vm a, vm b) { return a | b; }
INLINE vm vm_but(vm a, vm except) { return a & !except; }
/* Lane 0 is bit 0. */
INLINE uint32_t vm_bits(vm mask) { return mask; }

/* Lane i is lane index[i] of `table`. Any other index gives anything. */
INLINE vi vi_pick(vi table, vi index) {
    (void)index;
    return table;
}

/* The lanes whose bits are set, closed up. The rest hold anything. */
INLINE vi vi_compress(vi v, uint32_t bits) {
    (void)bits;
    return v;
}

/* The reverse: the lanes whose bits are set take the words in turn, and the rest are 0. It may read
 * a whole vector. */
INLINE vi vi_expand(const uint32_t *from, uint32_t bits) { return bits ? *from : 0; }

INLINE int32_t vi_greatest(vi v) { return (int32_t)v; }

/* A quad is four floats. Stores one per lane. */
INLINE void vf4_store_quads(float *to, vf4 v) { memcpy(to, &v, sizeof v); }

/* Lane i is the quad that starts at quads[index[i]]. */
INLINE vf4 vf4_gather_quads(const float *quads, const uint32_t *index) {
    vf4 quad;
    memcpy(&quad, quads + *index, sizeof quad);
    return quad;
}

/* Lane i of the pair is words[index[i]] and the word after it. */
INLINE void vi_gather_pairs(const uint32_t *words, const uint32_t *index, vi pair[2]) {
    pair[0] = words[*index];
    pair[1] = words[*index + 1];
}

/* Each four lanes come from `stride` words past the four before. */
INLINE vi vi_load_fours(const uint32_t *from, size_t stride) {
    (void)stride;
    return vi_load(from);
}

#endif
