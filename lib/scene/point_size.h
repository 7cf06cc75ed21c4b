/* How large a cloud's points are drawn and picked, in a scene that gives no size. */
#ifndef R3D_SCENE_POINT_SIZE_H
#define R3D_SCENE_POINT_SIZE_H

#include "mesh/mesh.h"
#include "scene/lens.h"

static inline bool r3d_is_sized_by_density(const r3d_meshlet *meshlet) {
    return meshlet->kind == R3D_POINTS && meshlet->point_size > 0;
}

typedef struct r3d_cloud_points {
    float size;
    uint32_t count; /* of its first points that cover the surface, at a size of a pixel or more */
} r3d_cloud_points;

/* In pixels of a target that has `scale` of them across one of the picture's. `place` is from
 * r3d_lens_place, and `pixel_size` is the target's, at distance 1 if in perspective. */
r3d_cloud_points r3d_size_cloud_points(const r3d_meshlet *meshlet, const r3d_mat4 *place,
                                       const r3d_lens *lens, double pixel_size, uint32_t scale);

#endif
