/* What a material comes to on one group of a mesh. Drawing and picking both go by it. */
#ifndef R3D_SCENE_MATERIAL_H
#define R3D_SCENE_MATERIAL_H

#include "image/map.h"
#include "mesh/mesh.h"

/* Fills in the material's defaults, and leaves in it only the maps that make a difference, each
 * through r3d_map_resolve and with its set's `tile_size`. A map that cannot be placed lends its
 * mean to what it multiplies. `alpha_cutoff` becomes 0 unless coverage is to be compared with it.
 * Returns how the group's primitives cover what is behind them. */
r3d_alpha r3d_material_resolve(r3d_material *material, const r3d_group *group);

/* Whether the opacities of the group's vertices count. */
static inline bool r3d_has_opacities(const r3d_material *material, const r3d_group *group) {
    return group->attributes & R3D_HAS_OPACITY && material->alpha_mode != R3D_ALPHA_MODE_OPAQUE;
}

static inline r3d_alpha r3d_material_alpha(const r3d_group *group, const r3d_material *material) {
    r3d_material resolved = *material;
    return r3d_material_resolve(&resolved, group);
}

/* The texture coordinates, as x and y, that `tile_size` gives a point on a face with this normal.
 * Seen from outside along the axis nearest to the normal, the texture is upright and not mirrored.
 */
static inline r3d_vec3 r3d_tiled_uv(r3d_vec3 p, r3d_vec3 normal, double tile_size) {
    const double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    if (y > x && y > z)
        return (r3d_vec3){p.x / tile_size, (normal.y < 0 ? p.z : -p.z) / tile_size, 0};
    if (x > z)
        return (r3d_vec3){(normal.x < 0 ? p.z : -p.z) / tile_size, p.y / tile_size, 0};
    return (r3d_vec3){(normal.z < 0 ? -p.x : p.x) / tile_size, p.y / tile_size, 0};
}

#endif
