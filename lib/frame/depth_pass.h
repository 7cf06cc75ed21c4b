/* The depth-only pass: what is nearest from any viewpoint, as for a shadow map. */
#ifndef R3D_FRAME_DEPTH_PASS_H
#define R3D_FRAME_DEPTH_PASS_H

#include "lower/pass.h"
#include "raster/rasterizer.h"

typedef struct r3d_depth_map {
    uint32_t width, height; /* 1 to R3D_MAX_TARGET_SIZE */
    float *depths;    /* the caller's packed rows, for the pixels' centres; 0 where nothing is */
    r3d_mat4 to_view; /* from the world to the camera's frame */
    r3d_view view;    /* from there to pixels and depths */
} r3d_depth_map;

/* Fills in the map, whose size and rows are given, from the scene's opaque and cut-out faces. The
 * scene's mode and lights do not count. With this camera, it must pass r3d_check_scene. Only the
 * pass's threads and memory are used. Returns false if memory ran out. */
bool r3d_depth_pass(const r3d_pass *pass, r3d_rasterizer *rasterizer, const r3d_scene *scene,
                    const r3d_camera *camera, r3d_depth_map *map);

#endif
