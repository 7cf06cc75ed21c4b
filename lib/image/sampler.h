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

INLINE v_sampler sampler_of_map(const r3d_image *image, const r3d_map *map) {
    v_sampler sampler = sampler_of(image, map->wrap[0], map->wrap[1]);
    sampler.last_level = map->no_mips ? vi_set(0) : sampler.last_level;
    return sampler;
}

/* The square of the longer of a pixel's two steps, in texels. */
INLINE vf footprint_of(const v_sampler *sampler, const v_uv *uv) {
    vf squares[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        const vf across = vf_mul(uv->steps[0][axis], sampler->size[0]);
        const vf down = vf_mul(uv->steps[1][axis], sampler->size[1]);
        squares[axis] = vf_mad(down, down, vf_mul(across, across));
    }
    return vf_max(squares[0], squares[1]);
}

/* The level whose texels are nearest in size to that step. */
INLINE vi mip_level(const v_sampler *sampler, const v_uv *uv) {
    /* Half the exponent of the square, rounded. */
    const vi exponent = vi_shr(vi_of_bits(vf_clamp(footprint_of(sampler, uv), 1, 1e30f)), 23);
    return vi_min(vi_shr(vi_sub(exponent, vi_set(126)), 1), sampler->last_level);
}

/* A mip level, as texels are found in it. */
typedef struct v_mip {
    vf fine[2];       /* its width and height, in 256ths of a texel */
    vi pitch, corner; /* the offset of the border's first texel */
} v_mip;

INLINE v_mip mip_with(vi width, vi height, vi offset) {
    return (v_mip){{vf_of(vi_shl(width, 8)), vf_of(vi_shl(height, 8))},
                   vi_add(width, vi_set(2)),
                   vi_sub(offset, vi_add(width, vi_set(3)))};
}

INLINE v_mip mip_at(const r3d_image *image, uint32_t level) {
    const r3d_mip *mip = &image->levels[level];
    return mip_with(vi_set((int32_t)mip->width), vi_set((int32_t)mip->height),
                    vi_set((int32_t)mip->offset));
}

/* Each lane's own level, read as a quad with the word before it. */
INLINE v_mip mip_of(const r3d_image *image, const uint32_t levels[LANES]) {
    uint32_t words[LANES];
    for (uint32_t i = 0; i < LANES; i++)
        words[i] = levels[i] * (uint32_t)(sizeof(r3d_mip) / 4);
    const char *const before = (const char *)image + offsetof(r3d_image, levels) - 4;
    const vf4 mip = vf4_gather_quads((const void *)before, words);
    return mip_with(vi_of_bits(mip.y), vi_of_bits(mip.z), vi_of_bits(mip.w));
}

/* In 256ths of a texel, from the middle of the border's texel. Whatever the coordinate is, the
 * result lies within the level and its border. */
INLINE vi texel_position(vf coordinate, vf fine, r3d_wrap wrap) {
    const vf start = vf_set(128.5f);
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

/* The two pairs of texels round each lane, and in both halves the weights of the second column and
 * row. */
typedef struct v_taps {
    uint32_t rows[2][LANES];
    vi across, down;
} v_taps;

INLINE void locate_texels(v_taps *taps, const v_mip *mip, const r3d_wrap wrap[2], const vf at[2]) {
    const vi x = texel_position(at[0], mip->fine[0], wrap[0]),
             y = texel_position(at[1], mip->fine[1], wrap[1]);
    const vi upper = vi_add(vi_mul(vi_shr(y, 8), mip->pitch), vi_add(vi_shr(x, 8), mip->corner));
    vi_store(taps->rows[0], upper);
    vi_store(taps->rows[1], vi_add(upper, mip->pitch));
    taps->across = in_both_halves(vi_low_bits(x, 8));
    taps->down = vi_mul(vi_low_bits(y, 8), vi_set(0x00800080));
}

/* 256 times the blend of two bytes, in each half. */
INLINE vi mix(vi a, vi b, vi weight) {
    return vi_add(vi_mul_halves(a, vi_sub(vi_set(0x01000100), weight)), vi_mul_halves(b, weight));
}

/* 128 times the blend of two rows that have been mixed, by a weight in 32768ths. */
INLINE vi mix_rows(vi upper, vi lower, vi weight) {
    return vi_add(vi_mul_high_halves(upper, vi_sub(vi_set((int32_t)0x80008000), weight)),
                  vi_mul_high_halves(lower, weight));
}

/* Where `enlarged`, the nearest texel gets all the weight. */
INLINE void sharpen_taps(v_taps *taps, vm enlarged) {
    taps->across =
        vi_select(enlarged, vi_shl(vi_and(taps->across, vi_set(0x00800080)), 1), taps->across);
    taps->down = vi_select(enlarged, vi_shl(vi_and(taps->down, vi_set(0x40004000)), 1), taps->down);
}

/* Twice as far from the middle. A weight is in both halves, and runs up to `whole`. */
INLINE vi steepen(vi weight, int32_t whole) {
    const vi doubled = vi_sub(vi_shl(vi_low_bits(weight, 16), 1), vi_set(whole / 2));
    return in_both_halves(vi_min(vi_max(doubled, vi_set(0)), vi_set(whole)));
}

/* Halfway to the nearest texel, where `shrunken`. That is about as a GPU's blend of the nearest
 * texels of two levels. */
INLINE void crispen_taps(v_taps *taps, vm shrunken) {
    taps->across = vi_select(shrunken, steepen(taps->across, 256), taps->across);
    taps->down = vi_select(shrunken, steepen(taps->down, 32768), taps->down);
}

/* 128 times a sample's premultiplied bytes, in halves: red and blue, and then green and alpha. */
INLINE void filter_texels(const v_taps *taps, const uint32_t *texels, vi halves[2]) {
    vi rb[2], ga[2];
    for (uint32_t row = 0; row < 2; row++) {
        vi pair[2];
        vi_gather_pairs(texels, taps->rows[row], pair);
        rb[row] = mix(red_blue(pair[0]), red_blue(pair[1]), taps->across);
        ga[row] = mix(green_alpha(pair[0]), green_alpha(pair[1]), taps->across);
    }
    halves[0] = mix_rows(rb[0], rb[1], taps->down);
    halves[1] = mix_rows(ga[0], ga[1], taps->down);
}

INLINE vi weighted_square(vi halves, vi weight) {
    return vi_mul_high_halves(vi_mul_halves(halves, halves), weight);
}

INLINE vi root_of(vi squares, vf scale) { return vi_of(vf_sqrt(vf_mul(vf_of(squares), scale))); }

/* As filter_texels, but it blends the colours' squares, which are near to their light. */
INLINE void filter_light(const v_taps *taps, const uint32_t *texels, bool is_solid, vi halves[2]) {
    const vi down = vi_mul_high_halves(taps->down, vi_set(0x01FE01FE));
    const vi shares[2] = {vi_sub(vi_set(0x00FF00FF), down), down};
    const vi columns[2] = {vi_sub(vi_set(0x01000100), taps->across), taps->across};
    vi rb = vi_set(0), ga = vi_set(0);
    for (uint32_t row = 0; row < 2; row++) {
        vi pair[2];
        vi_gather_pairs(texels, taps->rows[row], pair);
        for (uint32_t k = 0; k < 2; k++) {
            const vi weight = vi_mul_halves(shares[row], columns[k]);
            rb = vi_add(rb, weighted_square(red_blue(pair[k]), weight));
            ga = vi_add(ga, weighted_square(green_alpha(pair[k]), weight));
        }
    }
    /* The weights came to 255 in 256. */
    vf scale = vf_set(128 * 128 * 256.0f / 255);
    vi plain[2] = {vi_set(0), vi_set(255 * 128 << 16)};
    if (!is_solid) {
        filter_texels(taps, texels, plain);
        const vf alpha = vf_of(vi_shr(plain[1], 16));
        scale = vf_div(vf_mul(alpha, alpha), vf_of(vi_add(vi_shr(ga, 16), vi_set(1))));
    }
    vi red = root_of(vi_low_bits(rb, 16), scale), green = root_of(vi_low_bits(ga, 16), scale),
       blue = root_of(vi_shr(rb, 16), scale);
    /* Squared alphas favour the more solid texels, which must not darken the blend. */
    if (!is_solid) {
        red = vi_max(red, vi_low_bits(plain[0], 16));
        green = vi_max(green, vi_low_bits(plain[1], 16));
        blue = vi_max(blue, vi_shr(plain[0], 16));
    }
    halves[0] = vi_or(red, vi_shl(blue, 16));
    halves[1] = vi_or(green, vi_and(plain[1], vi_set(-0x10000)));
}

/* From 0 to 1, out of the halves that hold it: those at `channel % 2`. */
INLINE vf channel_in(vi halves, uint32_t channel) {
    return vf_scale(vf_of(channel < 2 ? vi_low_bits(halves, 16) : vi_shr(halves, 16)),
                    1.0f / (255 * 128));
}

/* Premultiplied. */
INLINE v_rgba sample_level(const v_sampler *sampler, vi level, const vf at[2], bool nearest) {
    uint32_t levels[LANES];
    vi_store(levels, level);
    const v_mip mip = mip_of(sampler->image, levels);
    v_taps taps;
    locate_texels(&taps, &mip, sampler->wrap, at);
    if (nearest)
        sharpen_taps(&taps, vi_eq(level, vi_set(0)));
    vi halves[2];
    filter_texels(&taps, sampler->image->texels, halves);
    return (v_rgba){{channel_in(halves[0], 0), channel_in(halves[1], 1), channel_in(halves[0], 2)},
                    channel_in(halves[1], 3)};
}

#endif
