#include "scene/material.h"

static void tint_by_mean(r3d_color *color, const r3d_image *image) {
    float mean[4];
    r3d_image_sample(image, image->level_count - 1, 0.5f, 0.5f, true, mean);
    const float straight = mean[3] > 0 ? 1 / mean[3] : 0;
    color->r *= mean[0] * straight;
    color->g *= mean[1] * straight;
    color->b *= mean[2] * straight;
}

r3d_alpha r3d_material_resolve(r3d_material *material, const r3d_group *group) {
    const r3d_color ks = material->specular;
    if (material->shininess < 1 || (ks.r == 0 && ks.g == 0 && ks.b == 0))
        material->shininess = 0;
    float tile_sizes[R3D_UV_SETS] = {0};
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        const r3d_map *map = r3d_map_in(material, slot);
        if (map->tile_size > tile_sizes[map->uv_set])
            tile_sizes[map->uv_set] = map->tile_size;
    }
    const bool blends = 1 - material->transparency < 1 || group->attributes & R3D_HAS_OPACITY;
    r3d_alpha alpha = blends ? R3D_ALPHA_BLEND : R3D_ALPHA_OPAQUE;
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        r3d_map *map = r3d_map_to_edit(material, slot);
        const r3d_image *image = r3d_texture_image(map->texture);
        map->tile_size = tile_sizes[map->uv_set];
        const bool placed = group->kind == R3D_TRIANGLES &&
                            (group->attributes & r3d_uv_bits(map->uv_set) || map->tile_size > 0);
        if (image && !placed && slot == R3D_SLOT_COLOR)
            tint_by_mean(&material->diffuse, image);
        const bool counts =
            image && placed && (r3d_slots[slot].uses_color || image->alpha != R3D_ALPHA_OPAQUE);
        *map = counts ? r3d_map_resolve(*map) : (r3d_map){0};
        if (counts && r3d_slots[slot].uses_alpha && image->alpha > alpha)
            alpha = image->alpha;
    }
    return alpha;
}
