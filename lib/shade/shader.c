/* Kernel. */
#include "shade/shader.h"

#include "shade/light.h"

static void sample_map(r3d_fragments *rows, uint32_t count, const r3d_map *map, uint32_t slot) {
    static const r3d_map identity = {.uv_scale = {1, 1}};
    const v_sampler sampler =
        sampler_of(r3d_texture_image(map->texture), map->wrap[0], map->wrap[1]);
    const bool transforms = !r3d_same_transform(map, &identity);
    const float *at = rows->at[r3d_uv_attribute(map->uv_set)],
                *steps = rows->uv_steps[map->uv_set][0][0];
    v_taps taps[R3D_ROW / LANES];
    for (size_t i = 0; i < count; i += LANES) {
        v_uv uv;
        for (size_t k = 0; k < 2; k++) {
            uv.at[k] = vf_load(at + k * R3D_ROW + i);
            for (size_t axis = 0; axis < 2; axis++)
                uv.steps[k][axis] = vf_load(steps + (2 * k + axis) * R3D_ROW + i);
        }
        if (transforms)
            uv = transform_uv(map, uv);
        locate_texels(&taps[i / LANES], &sampler, mip_level(&sampler, &uv), uv.at);
    }
    const uint32_t *texels = sampler.image->texels;
    const bool has_alpha = rows->has_alpha[slot] = sampler.image->alpha != R3D_ALPHA_OPAQUE;
    float *out = rows->texels[slot][0];
    for (size_t i = 0; i < count; i += LANES) {
        const v_rgba texel = filter_texels(&taps[i / LANES], texels);
        vf3_store(out + i, R3D_ROW, texel.color);
        if (has_alpha)
            vf_store(out + 3 * (size_t)R3D_ROW + i, texel.alpha);
    }
}

void R3D_KERNEL(r3d_sample_maps)(r3d_fragments *rows, uint32_t count,
                                 const r3d_material *material) {
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        rows->has_alpha[slot] = false;
        if (r3d_map_in(material, slot)->texture)
            sample_map(rows, count, r3d_map_in(material, slot), slot);
    }
}

void R3D_KERNEL(r3d_shade)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                           const r3d_paint *paint, uint32_t attributes, uint32_t *colors) {
    if (attributes & R3D_HAS_UV)
        R3D_KERNEL(r3d_sample_maps)(rows, count, paint->material);
    if (attributes & R3D_HAS_NORMAL)
        R3D_KERNEL(r3d_illuminate)(rows, count, view, paint->material);
    /* A copy, which storing the colours cannot change. */
    const r3d_paint own = *paint;
    for (uint32_t i = 0; i < count; i += LANES)
        vi_store(colors + i, pack_color(fragment_color(rows, i, &own, attributes), own.opacity));
}
