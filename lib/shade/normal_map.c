/* Kernel. */
#include "shade/normal_map.h"

/* Towards rising u and rising v, and the length that counts as 1. */
typedef struct v_tangents {
    vf3 along_u, along_v;
    vf square;
} v_tangents;

INLINE v_tangents given_tangents(const r3d_fragments *rows, size_t i, vf3 normal) {
    const vf3 tangent = vf3_load(rows->at[R3D_TANGENT_X] + i, R3D_ROW);
    return (v_tangents){tangent,
                        vf3_scale(vf3_cross(normal, tangent), vf_load(rows->at[R3D_TANGENT_W] + i)),
                        vf3_dot(tangent, tangent)};
}

/* The gradients of the map's coordinates over the surface: Schüler's cotangent frame (2013), which
 * follows mirrored UVs by itself. On screen y points down, and so does the image's v. */
INLINE v_tangents derived_tangents(const r3d_fragments *rows, size_t i, vf3 normal,
                                   const r3d_map *map) {
    const v_uv uv = transform_uv(map, load_uv(uvs_of(rows, map), i));
    const vf3 of_x = vf3_cross(normal, vf3_load(rows->position_steps[1][0] + i, R3D_ROW));
    const vf3 of_y = vf3_cross(vf3_load(rows->position_steps[0][0] + i, R3D_ROW), normal);
    const vf3 along_u = vf3_mad(of_x, uv.steps[0][0], vf3_scale(of_y, uv.steps[0][1]));
    const vf3 down = vf3_mad(of_x, uv.steps[1][0], vf3_scale(of_y, uv.steps[1][1]));
    return (v_tangents){along_u, vf3_sub(vf3_set(0, 0, 0), down),
                        vf_max(vf3_dot(along_u, along_u), vf3_dot(down, down))};
}

void R3D_KERNEL(r3d_map_normals)(const r3d_fragments *rows, uint32_t count, const r3d_paint *paint,
                                 uint32_t attributes, r3d_slot slot, float *out) {
    const r3d_material *material = paint->material;
    const r3d_map map = *r3d_map_in(material, slot);
    const float scale = slot == R3D_SLOT_NORMAL ? material->normal_scale
                                                : material->physical.clearcoat_normal_scale;
    const vf slope = vf_set(paint->is_back ? -scale : scale);
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 normal = vf3_normalize(vf3_load(rows->at[R3D_NORMAL_X] + i, R3D_ROW));
        const v_tangents t = attributes & R3D_HAS_TANGENT ? given_tangents(rows, i, normal)
                                                          : derived_tangents(rows, i, normal, &map);
        const vf3 texel = vf3_sub(texel_color(rows, slot, i), vf3_set(0.5f, 0.5f, 0.5f));
        const vf unit = vf_sqrt(vf_max(t.square, vf_set(1e-30f)));
        vf3_store(out + i, R3D_ROW,
                  vf3_mad(t.along_u, vf_mul(texel.x, slope),
                          vf3_mad(t.along_v, vf_mul(texel.y, slope),
                                  vf3_scale(normal, vf_mul(texel.z, unit)))));
    }
}
