#include "scene/pick_hole.h"

#include "base/matrix.h"
#include "image/sampler.h"

/* A corner's three rows from this attribute on. */
static r3d_vec3 attribute_of(const r3d_face *face, uint32_t corner, r3d_attribute attribute) {
    const size_t row = face->meshlet->vertex_count;
    const float *at =
        r3d_meshlet_row(face->meshlet, face->group, attribute) + face->indices[corner];
    return (r3d_vec3){at[0], attribute == R3D_OPACITY ? 0 : at[row],
                      attribute == R3D_X ? at[2 * row] : 0};
}

static r3d_vec3 uv_of(const r3d_face *face, uint32_t corner, const r3d_map *map) {
    if (!(map->tile_size > 0))
        return attribute_of(face, corner, r3d_uv_attribute(map->uv_set));
    const r3d_vec3 a = attribute_of(face, 0, R3D_X);
    const r3d_vec3 n = r3d_vec3_cross(r3d_vec3_sub(attribute_of(face, 1, R3D_X), a),
                                      r3d_vec3_sub(attribute_of(face, 2, R3D_X), a));
    return r3d_tiled_uv(attribute_of(face, corner, R3D_X), n, map->tile_size);
}

/* The corners' values, where the ray of the pixel (dx, dy) away meets the face's plane. */
static r3d_vec3 interpolate(const r3d_ray *ray, const r3d_face *face, const r3d_vec3 values[3],
                            double dx, double dy) {
    r3d_vec3 corners[3], sum = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        const double size = r3d_ray_pixel_size(ray, face->corners[i].z);
        corners[i] = r3d_vec3_sub(face->corners[i], (r3d_vec3){dx * size, dy * size, 0});
    }
    double weights[3];
    r3d_ray_weights(corners, weights);
    for (uint32_t i = 0; i < 3; i++)
        sum = r3d_vec3_add_scaled(sum, values[i], weights[i]);
    return sum;
}

static float alpha_of(const r3d_ray *ray, const r3d_face *face, const r3d_map *map) {
    const r3d_vec3 uvs[3] = {uv_of(face, 0, map), uv_of(face, 1, map), uv_of(face, 2, map)};
    const r3d_vec3 at = interpolate(ray, face, uvs, 0, 0);
    const r3d_vec3 right = r3d_vec3_sub(interpolate(ray, face, uvs, 1, 0), at);
    const r3d_vec3 up = r3d_vec3_sub(interpolate(ray, face, uvs, 0, 1), at);
    const v_uv uv =
        transform_uv(map, (v_uv){{(float)at.x, (float)at.y},
                                 {{(float)right.x, (float)up.x}, {(float)right.y, (float)up.y}}});
    const v_sampler sampler = sampler_of_map(r3d_texture_image(map->texture), map);
    return sample_level(&sampler, mip_level(&sampler, &uv), uv.at, map->nearest).alpha;
}

bool r3d_ray_finds_hole(const r3d_ray *ray, const r3d_face *face) {
    r3d_material material = *face->material;
    const r3d_alpha kind = r3d_material_resolve(&material, face->group);
    if (kind == R3D_ALPHA_OPAQUE || material.alpha_mode == R3D_ALPHA_MODE_OPAQUE)
        return false;
    double alpha = 1;
    if (r3d_has_opacities(&material, face->group)) {
        const r3d_vec3 opacities[3] = {attribute_of(face, 0, R3D_OPACITY),
                                       attribute_of(face, 1, R3D_OPACITY),
                                       attribute_of(face, 2, R3D_OPACITY)};
        alpha = interpolate(ray, face, opacities, 0, 0).x;
    }
    for (uint32_t slot = 0; slot < R3D_UNLIT_SLOTS; slot++)
        if (r3d_slots[slot].covers && r3d_map_in(&material, slot)->texture)
            alpha *= alpha_of(ray, face, r3d_map_in(&material, slot));
    return alpha < (material.alpha_cutoff > 0 ? material.alpha_cutoff : 0.5 / 255);
}
