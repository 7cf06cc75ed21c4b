/* Kernel. */
#include "shade/ground.h"

/* The share of the picture's shorter side over which the faintest shadow fades out, and the
 * darkest. So a wide shadow gets round ends, and a foot near the edge keeps its own. Most
 * models stand at the bottom edge, and up and down it is half as much. */
#define WIDEST_FADE 0.28f
#define NARROWEST_FADE 0.07f

void R3D_KERNEL(r3d_shade_ground)(const r3d_ground *ground, const float *xs, const float *ys,
                                  uint32_t count, float *opacities) {
    _Alignas(64) float across[R3D_ROW], down[R3D_ROW], inward[2][R3D_ROW];
    _Alignas(64) uint32_t texels[R3D_ROW];
    const r3d_ground own = *ground;
    const float *const size = own.picture_size;
    const float per_pixel = 1 / (size[0] < size[1] ? size[0] : size[1]);
    for (size_t i = 0; i < count; i += LANES) {
        const vf places[2] = {vf_load(xs + i), vf_load(ys + i)};
        vf at[3];
        for (size_t k = 0; k < 3; k++)
            at[k] =
                vf_mad(places[0], vf_set(own.to_texel[k][0]),
                       vf_mad(places[1], vf_set(own.to_texel[k][1]), vf_set(own.to_texel[k][2])));
        const vf scale = vf_select(vf_lt(vf_set(0), at[2]), vf_div(vf_set(1), at[2]), vf_set(0));
        const vf u = vf_clamp(vf_mul(at[0], scale), 0, (float)own.width - 1.001f),
                 v = vf_clamp(vf_mul(at[1], scale), 0, (float)own.height - 1.001f);
        const vf column = vf_of(vi_of(u)), row = vf_of(vi_of(v));
        vi_store(texels + i, vi_of(vf_mad(row, vf_set((float)own.width), column)));
        vf_store(across + i, vf_sub(u, column));
        vf_store(down + i, vf_sub(v, row));
        for (size_t k = 0; k < 2; k++)
            vf_store(inward[k] + i, vf_scale(vf_sub(vf_set(size[k] / 2 - 2),
                                                    vf_abs(vf_sub(places[k], vf_set(size[k] / 2)))),
                                             k ? 2 * per_pixel : per_pixel));
    }
    for (size_t i = 0; i < count; i += LANES) {
        vi pair[2];
        vi_gather_pairs(own.opacities, texels + i, pair);
        /* Each half is a row. */
        vf rows[2];
        for (uint32_t k = 0; k < 2; k++)
            rows[k] = vf_mix(vf_of(vi_low_bits(vi_shr(pair[0], 16 * k), 16)),
                             vf_of(vi_low_bits(vi_shr(pair[1], 16 * k), 16)), vf_load(across + i));
        const vf opacity = vf_scale(vf_mix(rows[0], rows[1], vf_load(down + i)), 1.0f / 65535);
        const vf steepness = vf_div(vf_set(1), vf_mix(vf_set(WIDEST_FADE), vf_set(NARROWEST_FADE),
                                                      smooth_step(vf_scale(opacity, 1.4f))));
        const vf fade = vf_mul(smooth_step(vf_mul(vf_load(inward[0] + i), steepness)),
                               smooth_step(vf_mul(vf_load(inward[1] + i), steepness)));
        vf_store(opacities + i, vf_mul(vf_scale(opacity, own.strength), fade));
    }
}
