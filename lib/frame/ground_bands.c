/* Kernel. */
#include "frame/ground_bands.h"

#include "shade/fragments.h"

INLINE vf centers_from(size_t first) {
    return vf_add(vf_of(vi_lane_numbers()), vf_set((float)first + 0.5f));
}

/* Returns in `clear` what the bands let through, for so many texels of a row. */
static void add_bands(const r3d_pyramid *pyramid, size_t x, size_t y, uint32_t count,
                      float *clear) {
    static const struct {
        float size, opacity; /* the first is a share of the top level's texel */
    } bands[4] = {{0, 0.6f}, {0.25f, 0.5f}, {0.5f, 0.4f}, {1, 0.4f}};
    r3d_pyramid_query query;
    query.spans_centers = false;
    ROLLED
    for (size_t k = 0; k < 4; k++) {
        for (size_t i = 0; i < count; i += LANES) {
            vf_store(query.u + i, vf_scale(centers_from(x + i), 1 / (float)pyramid->width));
            vf_store(query.v + i, vf_set(((float)y + 0.5f) / (float)pyramid->height));
            vf_store(query.size + i, vf_set(bands[k].size * r3d_pyramid_top(pyramid)));
        }
        R3D_KERNEL(r3d_sample_pyramid)(pyramid, &query, count);
        for (size_t i = 0; i < count; i += LANES)
            vf_store(clear + i, vf_mul(k ? vf_load(clear + i) : vf_set(1),
                                       vf_one_minus(vf_scale(vf_load(query.texels[k] + i),
                                                             bands[k].opacity))));
    }
}

void R3D_KERNEL(r3d_add_ground_bands)(void *work, uint32_t first, uint32_t end) {
    const r3d_ground_bands *self = work;
    const size_t width = self->pyramid.width, height = self->pyramid.height;
    const vf middle = vf_set((float)width / 2);
    _Alignas(64) float clear[R3D_ROW];
    _Alignas(64) uint32_t below[R3D_ROW] = {0};
    for (size_t x = 0; x < width; x += R3D_ROW) {
        const uint32_t count = width - x < R3D_ROW ? (uint32_t)(width - x) : R3D_ROW;
        for (size_t y = end + 1; y-- > first;) {
            add_bands(&self->pyramid, x, y, count, clear);
            const vf from_ends = vf_set(2 * y < height ? (float)y : (float)height - (float)y - 1);
            for (size_t i = 0; i < count; i += LANES) {
                const vf inward =
                    vf_min(vf_sub(middle, vf_abs(vf_sub(centers_from(x + i), middle))), from_ends);
                const vf kept = smooth_step(vf_scale(
                    vf_sub(inward, vf_set(1.5f)), 1 / (0.75f * r3d_pyramid_top(&self->pyramid))));
                const vi own = vi_of(vf_clamp(
                    vf_mul(vf_one_minus(vf_load(clear + i)), vf_scale(kept, 65535)), 0, 65535));
                if (y < end)
                    vi_store(self->opacities + y * width + x + i,
                             vi_or(own, vi_shl(vi_load(below + i), 16)));
                vi_store(below + i, own);
            }
        }
    }
}
