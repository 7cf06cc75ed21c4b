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

const char *r3d_material_fault(const r3d_material *material) {
    const r3d_color colors[] = {material->diffuse, material->ambient, material->specular,
                                material->emission};
    /* In doubles, a sum of finite floats is finite. */
    double sum = (double)material->shininess + material->transparency;
    for (uint32_t i = 0; i < 4; i++)
        sum += (double)colors[i].r + colors[i].g + colors[i].b;
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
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
