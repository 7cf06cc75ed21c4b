/* How large a cloud's points are drawn and picked, in a scene that gives no size. */
#ifndef R3D_SCENE_POINT_SIZE_H
#define R3D_SCENE_POINT_SIZE_H

#include "mesh/mesh.h"
#include "scene/lens.h"

/* In pixels of a target that has `scale` of them across one of the picture's. `place` is from
 * r3d_lens_place, and `pixel_size` is the target's, at distance 1 if in perspective. */
float r3d_cloud_point_size(const r3d_meshlet *meshlet, const r3d_mat4 *place, const r3d_lens *lens,
                           double pixel_size, uint32_t scale);

#endif
