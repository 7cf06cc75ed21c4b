/* Gives each draw its program, textures and uniforms. */
#ifndef R3D_GLES_PAINT_H
#define R3D_GLES_PAINT_H

#include "programs.h"
#include "studio_maps.h"
#include "vertices.h"

typedef struct r3d_gles_painter {
    r3d_gles_device *device;
    r3d_gles_cache *cache;
    r3d_gles_programs *programs;
    const r3d_view *view;
    float placements[2][2][4]; /* u_view, by the paints' `on_top` */
    r3d_gles_studio studio;
} r3d_gles_painter;

/* From the picture's pixels, and the runs' ranges of depths, to the viewport. */
void r3d_gles_place_view(r3d_gles_painter *painter, uint32_t width, uint32_t height,
                         const r3d_gles_runs *runs);

/* With `depth_only`, all that counts is where the run has holes. */
r3d_status r3d_gles_paint_run(const r3d_gles_painter *painter, const r3d_gles_run *run,
                              bool depth_only, r3d_error *error);
/* It takes unit 0. */
r3d_status r3d_gles_paint_ground(const r3d_gles_painter *painter, const r3d_gles_run *run,
                                 r3d_error *error);

/* By how much of the depth buffer's range the paint's faces may be behind, and still be coplanar.
 */
float r3d_gles_tolerance(const r3d_gles_painter *painter, const r3d_paint *paint);

#endif
