#include "scene/material.h"

#include "base/simd.h"

static float or_default(float value, float usual) { return value != 0 ? value : usual; }

static void resolve_physical(r3d_physical *p) {
    p->emission_strength = vf_clamp(or_default(p->emission_strength, 1), 0, 1e6f);
    p->occlusion_strength = or_default(p->occlusion_strength, 1);
    p->clearcoat_normal_scale = or_default(p->clearcoat_normal_scale, 1);
    p->ior = vf_max(or_default(p->ior, 1.5f), 1);
    if (r3d_is_black(p->specular_color))
        p->specular_color = (r3d_color){1, 1, 1};
    float *const shares[] = {&p->metal,           &p->roughness,   &p->occlusion_strength,
                             &p->specular_loss,   &p->clearcoat,   &p->clearcoat_roughness,
                             &p->sheen_roughness, &p->transmission};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++)
        *shares[i] = vf_clamp(*shares[i], 0, 1);
}

/* Multiplies the slot's factor, if it has one, by the image's mean. */
static void lend_mean(r3d_material *material, const r3d_slot_info *slot, const r3d_image *image) {
    float mean[4], *factor = (void *)((char *)material + slot->factor);
    r3d_image_sample(image, image->level_count - 1, 0.5f, 0.5f, true, mean);
    const float scale = !slot->covers ? 1 : mean[3] > 0 ? 1 / mean[3] : 0;
    for (uint32_t k = 0; slot->factor && k < slot->channel_count; k++)
        factor[k] *= mean[slot->first_channel + k] * scale;
}

static bool makes_a_difference(const r3d_material *material, uint32_t slot,
                               const r3d_image *image) {
    const r3d_slot_info *info = &r3d_slots[slot];
    const bool has_alpha = image->alpha != R3D_ALPHA_OPAQUE;
    if (info->covers)
        return info->channel_count || (has_alpha && material->alpha_mode != R3D_ALPHA_MODE_OPAQUE);
    return r3d_multiplies_something(material, slot) &&
           (has_alpha || info->first_channel != R3D_ALPHA_CHANNEL);
}

/* Returns what the alphas of the maps call for. */
static r3d_alpha resolve_maps(r3d_material *material, const r3d_group *group) {
    if (!r3d_has_maps(material)) {
        material->color_map = (r3d_map){0};
        return R3D_ALPHA_OPAQUE;
    }
    const uint32_t count = r3d_slot_count(material);
    float tile_sizes[R3D_UV_SETS] = {0};
    for (uint32_t slot = 0; slot < count; slot++) {
        const r3d_map *map = r3d_map_in(material, slot);
        if (map->tile_size > tile_sizes[map->uv_set])
            tile_sizes[map->uv_set] = map->tile_size;
    }
    r3d_alpha alpha = R3D_ALPHA_OPAQUE;
    for (uint32_t slot = 0; slot < count; slot++) {
        const r3d_slot_info *info = &r3d_slots[slot];
        r3d_map *map = r3d_map_to_edit(material, slot);
        if (!map->texture || (material->unlit && slot >= R3D_UNLIT_SLOTS)) {
            *map = (r3d_map){0};
            continue;
        }
        const r3d_image *image = r3d_texture_image(map->texture);
        map->tile_size = tile_sizes[map->uv_set];
        const bool placed = group->kind == R3D_TRIANGLES &&
                            (group->attributes & r3d_uv_bits(map->uv_set) || map->tile_size > 0);
        if (!placed)
            lend_mean(material, info, image);
        const bool counts = placed && makes_a_difference(material, slot, image);
        *map = counts ? r3d_map_resolve(*map) : (r3d_map){0};
        if (counts && info->covers && image->alpha > alpha)
            alpha = image->alpha;
    }
    return alpha;
}

/* What the coverage alone calls for, where that of the maps is `alpha`. */
static r3d_alpha resolve_coverage(r3d_material *material, const r3d_group *group, r3d_alpha alpha) {
    const r3d_alpha_mode mode = material->alpha_mode;
    const float cutoff = or_default(material->alpha_cutoff, 0.5f);
    material->alpha_cutoff = 0;
    alpha = r3d_has_opacities(material, group) ? R3D_ALPHA_BLEND : alpha;
    if (alpha == R3D_ALPHA_OPAQUE || mode == R3D_ALPHA_MODE_OPAQUE)
        return R3D_ALPHA_OPAQUE;
    if (mode == R3D_ALPHA_MODE_MASK && group->kind == R3D_TRIANGLES) {
        material->alpha_cutoff = vf_max(cutoff, 1e-30f);
        return R3D_ALPHA_CUTOUT;
    }
    if (mode != R3D_ALPHA_MODE_AUTO || alpha == R3D_ALPHA_BLEND || 1 - material->transparency < 1)
        return R3D_ALPHA_BLEND;
    material->alpha_cutoff = 0.5f;
    return R3D_ALPHA_CUTOUT;
}

r3d_alpha r3d_material_resolve(r3d_material *material, const r3d_group *group) {
    const r3d_color ks = material->specular;
    const bool is_physical = r3d_is_physical(material);
    if (is_physical || material->shininess < 1 || (ks.r == 0 && ks.g == 0 && ks.b == 0))
        material->shininess = 0;
    material->normal_scale = or_default(material->normal_scale, 1);
    if (is_physical)
        resolve_physical(&material->physical);
    if (is_physical && (material->unlit || group->kind != R3D_TRIANGLES))
        material->physical.transmission = 0;
    const r3d_alpha alpha = resolve_coverage(material, group, resolve_maps(material, group));
    return 1 - material->transparency < 1 || (is_physical && material->physical.transmission > 0)
               ? R3D_ALPHA_BLEND
               : alpha;
}
