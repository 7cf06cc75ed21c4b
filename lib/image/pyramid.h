/* A Gaussian pyramid of texels that are four floats each. Shadow maps, the ground's shadow and
 * panoramas are kept in one. */
#ifndef R3D_IMAGE_PYRAMID_H
#define R3D_IMAGE_PYRAMID_H

#include "base/simd.h"

/* Each level is half as wide and high as the last, and blurred: with a bilinear sample, by a
 * standard deviation of about R3D_PYRAMID_BLUR of its own texels. */
typedef struct r3d_pyramid {
    float *quads;
    uint32_t width, height, level_count; /* the top level is a multiple of 4 wide, and 2 high */
} r3d_pyramid;

#define R3D_PYRAMID_BLUR 1.1f

/* The widest row that can be halved, and the rows and columns that go into a texel. */
enum { R3D_MOST_TO_HALVE = 1280, R3D_HALVING_TAPS = 8 };

/* The texels of level 0 across one of the top level. */
static inline float r3d_pyramid_top(const r3d_pyramid *pyramid) {
    return (float)(1u << (pyramid->level_count - 1));
}

/* Of all levels. Each has three quarters of the room that the ones before it leave. */
static inline size_t r3d_pyramid_texels(const r3d_pyramid *pyramid) {
    const uint32_t shift = 2 * pyramid->level_count;
    return ((((size_t)pyramid->width * pyramid->height * 4 / 3) >> shift) + 1) << shift;
}

static inline float *r3d_pyramid_row(const r3d_pyramid *pyramid, uint32_t level, uint32_t y) {
    const size_t all = r3d_pyramid_texels(pyramid);
    return pyramid->quads + 4 * (all - (all >> 2 * level) + (size_t)y * (pyramid->width >> level));
}

/* Which of `count` rows is a tap of row y of the half as high picture, and what it counts for. */
INLINE size_t halving_row(uint32_t y, uint32_t tap, uint32_t count) {
    const uint32_t row = 2 * y + tap < 3 ? 0 : 2 * y + tap - 3;
    return row < count ? row : count - 1;
}

INLINE float halving_weight(uint32_t tap) { return (float)(tap < 4 ? tap + 1 : 8 - tap) / 20; }

/* A row whose taps have been summed, with room for its ends to be repeated. */
typedef struct r3d_summed_row {
    _Alignas(64) float before[16];
    float quads[4 * R3D_MOST_TO_HALVE + 16];
} r3d_summed_row;

/* Writes `width` texels, from twice as many. */
void R3D_KERNEL(r3d_halve_columns)(r3d_summed_row *row, uint32_t width, float *out);

/* Makes the rows from `first` up to `end` of a level from the level before. */
typedef void r3d_halving_kernel(const r3d_pyramid *pyramid, uint32_t level, uint32_t first,
                                uint32_t end);
r3d_halving_kernel R3D_KERNEL_NAMES(r3d_halve_level);

/* ---- Sampling ---- */

INLINE vf4 vf4_mix(vf4 a, vf4 b, vf share) {
    return (vf4){vf_mix(a.x, b.x, share), vf_mix(a.y, b.y, share), vf_mix(a.z, b.z, share),
                 vf_mix(a.w, b.w, share)};
}

enum { R3D_MOST_QUERIES = 128 };

/* Two rows of coordinates from 0 to 1, beyond which the edges go on; and for each lane how many of
 * level 0's texels, from 1 up, make one of its own. Between two levels both count. */
typedef struct r3d_pyramid_query {
    _Alignas(64) float u[R3D_MOST_QUERIES], v[R3D_MOST_QUERIES], size[R3D_MOST_QUERIES];
    float texels[4][R3D_MOST_QUERIES]; /* the answer */
    /* The first and last texels' centres are at 0 and 1, and not their outer edges. */
    bool spans_centers;
} r3d_pyramid_query;

void R3D_KERNEL(r3d_sample_pyramid)(const r3d_pyramid *pyramid, r3d_pyramid_query *query,
                                    uint32_t count);

INLINE vf4 sampled_texel(const r3d_pyramid_query *query, size_t i) {
    return (vf4){vf_load(query->texels[0] + i), vf_load(query->texels[1] + i),
                 vf_load(query->texels[2] + i), vf_load(query->texels[3] + i)};
}

#endif
