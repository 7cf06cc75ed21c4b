/* The texture sampler: a bilinear sample of the nearest mip level, with weights in 256ths. It is
 * written over vectors; a file that is no kernel gets it with one lane. */
#ifndef R3D_IMAGE_SAMPLER_H
#define R3D_IMAGE_SAMPLER_H

#include "base/simd.h"
#include "r3d/backend.h"

/* Texture coordinates, and their derivatives by the pixel's x and y. */
typedef struct v_uv {
    vf at[2], steps[2][2]; /* steps[k][axis] is that of at[k] */
} v_uv;

typedef struct v_rgba {
    vf3 color;
    vf alpha;
} v_rgba;

/* Coordinate k of the map's linear part, plus `offset`. */
INLINE vf transform_coordinate(const r3d_map *map, uint32_t k, vf own, vf other, float offset) {
    return vf_mad(own, vf_set(map->uv_scale[k]),
                  vf_mad(other, vf_set(map->uv_shear[k]), vf_set(offset)));
}

/* For a map that has been through r3d_map_resolve. */
INLINE v_uv transform_uv(const r3d_map *map, v_uv uv) {
    v_uv out;
    for (uint32_t k = 0; k < 2; k++) {
        out.at[k] = transform_coordinate(map, k, uv.at[k], uv.at[1 - k], map->uv_offset[k]);
        for (uint32_t axis = 0; axis < 2; axis++)
            out.steps[k][axis] =
                transform_coordinate(map, k, uv.steps[k][axis], uv.steps[1 - k][axis], 0);
    }
    return out;
}

typedef struct v_sampler {
    const r3d_image *image;
    r3d_wrap wrap[2];
    vf size[2];
    vi last_level;
} v_sampler;

INLINE v_sampler sampler_of(const r3d_image *image, r3d_wrap along_u, r3d_wrap along_v) {
    return (v_sampler){
        image,
        {along_u, along_v},
        {vf_set((float)image->levels[0].width), vf_set((float)image->levels[0].height)},
        vi_set((int32_t)image->level_count - 1)};
}

/* The level whose texels are nearest in size to the longer of a pixel's two steps. */
INLINE vi mip_level(const v_sampler *sampler, const v_uv *uv) {
    vf squares[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        const vf across = vf_mul(uv->steps[0][axis], sampler->size[0]);
        const vf down = vf_mul(uv->steps[1][axis], sampler->size[1]);
        squares[axis] = vf_mad(down, down, vf_mul(across, across));
    }
    /* Half the exponent of the square, rounded. */
    const vi exponent = vi_shr(vi_of_bits(vf_clamp(vf_max(squares[0], squares[1]), 1, 1e30f)), 23);
    return vi_min(vi_shr(vi_sub(exponent, vi_set(126)), 1), sampler->last_level);
}

/* Width, height and the bits of the offset. */
INLINE vf3 size_and_offset(const r3d_mip *mip) {
    return (vf3){vf_of(vi_set((int32_t)mip->width)), vf_of(vi_set((int32_t)mip->height)),
                 vf_of_bits(vi_set((int32_t)mip->offset))};
}

/* Those of each lane's level. */
INLINE vf3 mip_of(const r3d_image *image, vi level) {
    uint32_t levels[LANES];
    vi_store(levels, level);
    vf3 mip = size_and_offset(&image->levels[levels[0]]);
    for (uint32_t left = ALL_LANES & ~vm_bits(vi_eq(level, vi_set((int32_t)levels[0]))); left;) {
        const uint32_t number = levels[r3d_lowest_bit(left)];
        const vm here = vi_eq(level, vi_set((int32_t)number));
        mip = vf3_select(here, size_and_offset(&image->levels[number]), mip);
        left &= ~vm_bits(here);
    }
    return mip;
}

/* In 256ths of a texel, from the middle of the border's texel. Whatever the coordinate is, the
 * result lies within the level and its border. */
INLINE vi texel_position(vf coordinate, vf size, r3d_wrap wrap) {
    const vf fine = vf_scale(size, 256), start = vf_set(128.5f);
    if (wrap == R3D_WRAP_REPEAT) {
        const vf fraction = vf_sub(coordinate, vf_round(vf_sub(coordinate, vf_set(0.5f))));
        return vi_of(vf_mad(vf_clamp(fraction, 0, 1), fine, start));
    }
    if (wrap == R3D_WRAP_MIRROR)
        coordinate = vf_abs(vf_sub(coordinate, vf_scale(vf_round(vf_scale(coordinate, 0.5f)), 2)));
    return vi_of(vf_min(vf_max(vf_mad(coordinate, fine, start), vf_set(256)), fine));
}

/* A colour's red and blue, or its green and alpha, as two 16-bit halves. */
INLINE vi red_blue(vi color) { return vi_and(color, vi_set(0x00FF00FF)); }
INLINE vi green_alpha(vi color) { return vi_high_bytes(color); }
INLINE vi in_both_halves(vi v) { return vi_or(v, vi_shl(v, 16)); }

/* The two pairs of texels round each lane, and the weights of the second column and row. */
typedef struct v_taps {
    uint32_t rows[2][LANES];
    vi across;
    vf down;
} v_taps;

INLINE void locate_texels(v_taps *taps, const v_sampler *sampler, vi level, const vf at[2]) {
    const vf3 mip = mip_of(sampler->image, level);
    const vi x = texel_position(at[0], mip.x, sampler->wrap[0]),
             y = texel_position(at[1], mip.y, sampler->wrap[1]);
    const vi pitch = vi_add(vi_of(mip.x), vi_set(2));
    const vi lower = vi_add(vi_add(vi_of_bits(mip.z), vi_mul(vi_shr(y, 8), pitch)),
                            vi_sub(vi_shr(x, 8), vi_set(1)));
    vi_store(taps->rows[0], vi_sub(lower, pitch));
    vi_store(taps->rows[1], lower);
    taps->across = in_both_halves(vi_low_bits(x, 8));
    taps->down = vf_of(vi_low_bits(y, 8));
}

/* 256 times the blend of two bytes, in each half. */
INLINE vi mix(vi a, vi b, vi weight) {
    return vi_add(vi_mul_halves(a, vi_sub(vi_set(0x01000100), weight)), vi_mul_halves(b, weight));
}

/* From two rows that have been mixed, and their shares. */
INLINE vf channel_of(vi upper, vi lower, const vf shares[2]) {
    return vf_mad(vf_of(upper), shares[0], vf_mul(vf_of(lower), shares[1]));
}

/* Premultiplied, from 0 to 1. */
INLINE v_rgba filter_texels(const v_taps *taps, const uint32_t *texels) {
    vi rb[2], ga[2];
    for (uint32_t row = 0; row < 2; row++) {
        vi pair[2];
        vi_gather_pairs(texels, taps->rows[row], pair);
        rb[row] = mix(red_blue(pair[0]), red_blue(pair[1]), taps->across);
        ga[row] = mix(green_alpha(pair[0]), green_alpha(pair[1]), taps->across);
    }
    const float unit = 1.0f / (255 * 256 * 256);
    const vf shares[2] = {vf_scale(vf_sub(vf_set(256), taps->down), unit),
                          vf_scale(taps->down, unit)};
    return (v_rgba){{channel_of(vi_low_bits(rb[0], 16), vi_low_bits(rb[1], 16), shares),
                     channel_of(vi_low_bits(ga[0], 16), vi_low_bits(ga[1], 16), shares),
                     channel_of(vi_shr(rb[0], 16), vi_shr(rb[1], 16), shares)},
                    channel_of(vi_shr(ga[0], 16), vi_shr(ga[1], 16), shares)};
}

INLINE v_rgba sample_level(const v_sampler *sampler, vi level, const vf at[2]) {
    v_taps taps;
    locate_texels(&taps, sampler, level, at);
    return filter_texels(&taps, sampler->image->texels);
}

#endif
