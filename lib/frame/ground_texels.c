/* Kernel. */
#include "frame/ground_texels.h"

#include "shade/ground.h"

INLINE vf centers_from(size_t first) {
    return vf_add(vf_of(vi_lane_numbers()), vf_set((float)first + 0.5f));
}

void R3D_KERNEL(r3d_add_ground_bands)(void *work, uint32_t first, uint32_t end) {
    static const struct {
        float size, opacity;
    } bands[4] = {{1, 0.55f}, {4, 0.45f}, {8, 0.35f}, {16, 0.45f}};
    enum { STRETCH = 64, RIM = 12 };
    const r3d_ground_bands *self = work;
    const float width = (float)self->pyramid.width, height = (float)self->pyramid.height;
    r3d_pyramid_query query;
    query.spans_centers = false;
    for (size_t at = (size_t)first * self->pyramid.width; at < (size_t)end * self->pyramid.width;
         at += STRETCH) {
        const size_t x = at % self->pyramid.width, row = at / self->pyramid.width;
        const float y = (float)row + 0.5f;
        float *const out = self->opacities + at;
        ROLLED
        for (size_t k = 0; k < 4; k++) {
            for (size_t i = 0; i < STRETCH; i += LANES) {
                vf_store(query.u + i, vf_scale(centers_from(x + i), 1 / width));
                vf_store(query.v + i, vf_set(y / height));
                vf_store(query.size + i, vf_set(bands[k].size));
            }
            R3D_KERNEL(r3d_sample_pyramid)(&self->pyramid, &query, STRETCH);
            for (size_t i = 0; i < STRETCH; i += LANES)
                vf_store(out + i, vf_mul(k ? vf_load(out + i) : vf_set(1),
                                         vf_one_minus(vf_scale(vf_load(query.texels[k] + i),
                                                               bands[k].opacity))));
        }
        for (size_t i = 0; i < STRETCH; i += LANES) {
            const vf inward = vf_min(
                vf_sub(vf_set(width / 2), vf_abs(vf_sub(centers_from(x + i), vf_set(width / 2)))),
                vf_set(y < height - y ? y : height - y));
            const vf kept = smooth_step(vf_scale(vf_sub(inward, vf_set(1.5f)), 1.0f / RIM));
            vf_store(out + i,
                     vf_mul(vf_one_minus(vf_load(out + i)), vf_scale(kept, self->strength)));
        }
    }
}

void R3D_KERNEL(r3d_picture_ground)(void *work, uint32_t first, uint32_t end) {
    const r3d_ground_picture *self = work;
    const r3d_ground *ground = self->ground;
    const float across = (float)(ground->right - ground->left) / (float)self->width,
                down = (float)(ground->bottom - ground->top) / (float)self->height;
    for (size_t y = first; y < end; y++)
        for (size_t x = 0; x < self->width; x += LANES)
            vi_store(
                self->texels + y * self->width + x,
                ground_color(ground,
                             vf_mad(centers_from(x), vf_set(across), vf_set((float)ground->left)),
                             vf_set(((float)y + 0.5f) * down + (float)ground->top)));
}
