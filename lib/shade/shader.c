/* Kernel. */
#include "shade/shader.h"

#include "shade/light.h"

static void sample_map(r3d_fragments *rows, uint32_t count, r3d_map map, uint32_t slot) {
    static const r3d_map identity = {.uv_scale = {1, 1}};
    const r3d_image *image = r3d_texture_image(map.texture);
    const bool transforms = !r3d_same_transform(&map, &identity);
    v_taps taps[R3D_ROW / LANES];
    for (uint32_t i = 0; i < count; i += LANES) {
        v_uv uv;
        for (uint32_t k = 0; k < 2; k++) {
            uv.at[k] = vf_load(rows->at[r3d_uv_attribute(map.uv_set) + k] + i);
            for (uint32_t axis = 0; axis < 2; axis++)
                uv.steps[k][axis] = vf_load(rows->uv_steps[map.uv_set][k][axis] + i);
        }
        if (transforms)
            uv = transform_uv(&map, uv);
        locate_texels(&taps[i / LANES], image, mip_level(image, &uv), uv.at, map.wrap);
    }
    const uint32_t *texels = image->texels;
    for (uint32_t i = 0; i < count; i += LANES) {
        const v_rgba texel = filter_texels(&taps[i / LANES], texels);
        vf3_store(rows->texels[slot][0] + i, R3D_ROW, texel.color);
        vf_store(rows->texels[slot][3] + i, texel.alpha);
    }
    rows->has_alpha[slot] = image->alpha != R3D_ALPHA_OPAQUE;
}

void R3D_KERNEL(r3d_sample_maps)(r3d_fragments *rows, uint32_t count,
                                 const r3d_material *material) {
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        rows->has_alpha[slot] = false;
        if (r3d_map_in(material, slot)->texture)
            sample_map(rows, count, *r3d_map_in(material, slot), slot);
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
