/* The contact shadow, as the picture shows it. */
#ifndef R3D_SHADE_GROUND_H
#define R3D_SHADE_GROUND_H

#include "shade/studio.h"

/* Its opacity at these pixel positions. It fades out towards the picture's edges. */
INLINE vf ground_opacity(const r3d_ground *ground, vf x, vf y) {
    vf at[3];
    for (size_t k = 0; k < 3; k++)
        at[k] = vf_mad(x, vf_set(ground->to_texel[k][0]),
                       vf_mad(y, vf_set(ground->to_texel[k][1]), vf_set(ground->to_texel[k][2])));
    const vf scale = vf_select(vf_lt(vf_set(0), at[2]), vf_div(vf_set(1), at[2]), vf_set(0));
    const vf u = vf_clamp(vf_mul(at[0], scale), 0, (float)ground->width - 1.001f),
             v = vf_clamp(vf_mul(at[1], scale), 0, (float)ground->height - 1.001f);
    const vi column = vi_of(u), row = vi_of(v);
    uint32_t upper[LANES];
    vi_store(upper, vi_add(vi_mul(row, vi_set((int32_t)ground->width)), column));
    vf rows[2];
    for (size_t k = 0; k < 2; k++) {
        vi pair[2];
        vi_gather_pairs((const void *)(ground->opacities + k * ground->width), upper, pair);
        rows[k] = vf_mix(vf_of_bits(pair[0]), vf_of_bits(pair[1]), vf_sub(u, vf_of(column)));
    }
    const float *const size = ground->picture_size;
    const float per_pixel = 1 / (0.07f * (size[0] < size[1] ? size[0] : size[1]));
    vf opacity = vf_mix(rows[0], rows[1], vf_sub(v, vf_of(row)));
    const vf places[2] = {x, y};
    for (size_t k = 0; k < 2; k++) {
        const vf inward =
            vf_sub(vf_set(size[k] / 2 - 2), vf_abs(vf_sub(places[k], vf_set(size[k] / 2))));
        opacity = vf_mul(opacity, smooth_step(vf_scale(inward, per_pixel)));
    }
    return opacity;
}

/* Black, packed as a texel is. */
INLINE vi ground_color(const r3d_ground *ground, vf x, vf y) {
    return vi_shl(vi_of(vf_mad(ground_opacity(ground, x, y), vf_set(255), vf_set(0.5f))), 24);
}

#endif
