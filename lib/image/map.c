#include "image/map.h"

const r3d_material r3d_empty_material = {0};

r3d_map r3d_map_resolve(r3d_map map) {
    for (uint32_t k = 0; k < 2; k++) {
        map.uv_scale[k] = map.uv_scale[k] != 0 || map.uv_shear[k] != 0 ? map.uv_scale[k] : 1;
        map.wrap[k] = map.clamp ? R3D_WRAP_CLAMP : map.wrap[k];
    }
    map.clamp = map.wrap[0] == R3D_WRAP_CLAMP && map.wrap[1] == R3D_WRAP_CLAMP;
    map.uv_scale[1] = -map.uv_scale[1];
    map.uv_shear[1] = -map.uv_shear[1];
    map.uv_offset[1] = 1 - map.uv_offset[1];
    return map;
}

bool r3d_multiplies_something(const r3d_material *material, uint32_t slot) {
    const r3d_slot_info *info = &r3d_slots[slot];
    const float *factor = (const void *)((const char *)material + info->factor);
    bool any = !info->factor;
    for (uint32_t k = 0; info->factor && k < info->channel_count; k++)
        any |= factor[k] != 0;
    return any;
}

/* In doubles, a sum of finite floats is finite. */
static double sum_of(r3d_color color) { return (double)color.r + color.g + color.b; }

static double physical_sum(const r3d_physical *p) {
    return sum_of(p->specular_color) + sum_of(p->sheen) + p->metal + p->roughness +
           p->emission_strength + p->occlusion_strength + p->ior + p->specular_loss + p->clearcoat +
           p->clearcoat_roughness + p->clearcoat_normal_scale + p->sheen_roughness +
           p->transmission;
}

const char *r3d_material_fault(const r3d_material *material) {
    if ((uint32_t)material->kind > R3D_MATERIAL_PHYSICAL ||
        (uint32_t)material->alpha_mode > R3D_ALPHA_MODE_BLEND)
        return "has a `kind` or an `alpha_mode` that is unknown";
    double sum = sum_of(material->diffuse) + sum_of(material->ambient) +
                 sum_of(material->specular) + sum_of(material->emission) + material->shininess +
                 material->transparency + material->normal_scale + material->alpha_cutoff +
                 (r3d_is_physical(material) ? physical_sum(&material->physical) : 0);
    for (uint32_t slot = 0; slot < r3d_slot_count(material); slot++) {
        const r3d_map *map = r3d_map_in(material, slot);
        if (map->uv_set >= R3D_UV_SETS)
            return "has a map whose `uv_set` is neither 0 nor 1";
        for (uint32_t k = 0; k < 2; k++) {
            sum += (double)map->uv_scale[k] + map->uv_shear[k] + map->uv_offset[k] + map->tile_size;
            if ((uint32_t)map->wrap[k] > R3D_WRAP_MIRROR)
                return "has a map whose `wrap` is unknown";
        }
    }
    return isfinite(sum) ? NULL : "holds a NaN or an infinity";
}
