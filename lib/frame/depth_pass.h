/* The depth-only pass: what is nearest from any viewpoint, as for a shadow map. */
#ifndef R3D_FRAME_DEPTH_PASS_H
#define R3D_FRAME_DEPTH_PASS_H

#include "frame/depth_rows.h"
#include "lower/pass.h"

/* Fills in the map, whose size and rows are given, from the scene's faces. The scene's mode and
 * lights do not count. With this camera, it must pass r3d_check_scene. Only the pass's threads and
 * memory are used. Returns false if memory ran out. */
bool r3d_depth_pass(const r3d_pass *pass, r3d_rasterizer *rasterizer, const r3d_scene *scene,
                    const r3d_camera *camera, r3d_depth_map *map);

#endif
