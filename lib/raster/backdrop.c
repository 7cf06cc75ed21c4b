/* Kernel. */
#include "raster/backdrop.h"

#include "shade/color.h"
#include "shade/ground.h"

/* In a picture whose sides are this long, the shadow changes evenly over a block. */
#define LARGE_PICTURE 900

/* The corners of the blocks go down the left side of each strip in turn. */
enum { SIDE = STRIPS + 1, CORNERS = (SIDE * SIDE + MAX_LANES - 1) / MAX_LANES * MAX_LANES };

/* For `count` of the tile's pixels, or of its blocks' corners. */
static void shade_points(const r3d_tile *tile, const r3d_ground *ground, bool are_corners,
                         uint32_t count, float *out) {
    _Alignas(64) float xs[R3D_ROW], ys[R3D_ROW];
    for (uint32_t first = 0; first < count; first += R3D_ROW) {
        const uint32_t own = count - first < R3D_ROW ? count - first : R3D_ROW;
        ROLLED
        for (uint32_t i = 0; i < own; i += LANES) {
            const vf number = vf_add(vf_of(vi_lane_numbers()), vf_set((float)(first + i)));
            const vf strip = vf_of(vi_of(vf_scale(vf_add(number, vf_set(0.5f)), 1.0f / SIDE)));
            const vf3 place = are_corners
                                  ? (vf3){vf_scale(strip, 4),
                                          vf_scale(vf_mad(strip, vf_set(-SIDE), number), 4), number}
                                  : centers_at(first + i);
            vf_store(xs + i, vf_add(place.x, vf_set((float)tile->x)));
            vf_store(ys + i, vf_add(place.y, vf_set((float)tile->y)));
        }
        R3D_KERNEL(r3d_shade_ground)(ground, xs, ys, own, out + first);
    }
}

INLINE vf between_corners(const float *corners, uint32_t at) {
    const float *const own = corners + at / STRIP * SIDE + at % STRIP / BLOCK;
    const vf across = vf_scale(vf_load(r3d_places.x + at % BLOCK), 0.25f),
             down = vf_scale(vf_load(r3d_places.y + at % BLOCK), 0.25f);
    return vf_mix(vf_mix(vf_set(own[0]), vf_set(own[1]), down),
                  vf_mix(vf_set(own[SIDE]), vf_set(own[SIDE + 1]), down), across);
}

void R3D_KERNEL(r3d_clear_to_ground)(r3d_tile *tile, const r3d_ground *ground) {
    const bool is_large = tile->pass->width >= LARGE_PICTURE && tile->pass->height >= LARGE_PICTURE;
    const vi background = vi_set((int32_t)tile->pass->background);
    float *const opacities = tile->depths;
    uint32_t *const colors = tile->colors, samples = tile->samples;
    shade_points(tile, ground, is_large, is_large ? CORNERS : TILE_PIXELS, opacities);
    for (uint32_t at = 0; at < TILE_PIXELS; at += LANES) {
        const vf opacity = is_large ? between_corners(opacities, at) : vf_load(opacities + at);
        const vi color =
            over(vi_shl(vi_of(vf_mad(opacity, vf_set(255), vf_set(0.5f))), 24), background);
        ROLLED
        for (size_t s = 0; s < samples; s++)
            vi_store(colors + s * SAMPLE_WORDS + at, color);
    }
}
