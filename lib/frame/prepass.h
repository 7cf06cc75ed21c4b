/* What the passes that come before the picture share: the scene's box, and their memory. */
#ifndef R3D_FRAME_PREPASS_H
#define R3D_FRAME_PREPASS_H

#include "frame/depth_pass.h"
#include "frame/prepare.h"

/* A box in the world, along three unit axes that are right-handed. */
typedef struct r3d_oriented_box {
    r3d_vec3 middle, axes[3];
    double halves[3];
} r3d_oriented_box;

typedef struct r3d_prepass {
    const r3d_plan *plan;
    r3d_oriented_box box; /* of all that is shown but specks; its axes are right, up and front */
    double diagonal;
    r3d_arena *lasting; /* for the frame */
    r3d_pass pass;      /* each map starts it again */
    r3d_rasterizer *rasterizer;
} r3d_prepass;

/* The shorter one, in the picture's own pixels. */
uint32_t r3d_picture_side(const r3d_prepass *prepass);

/* How far the box reaches from its middle along a unit direction. */
double r3d_box_reach(const r3d_oriented_box *box, r3d_vec3 direction);

/* The pixels of the picture that the box may show in. It may be empty, or inside out. */
r3d_scissor r3d_box_in_picture(const r3d_plan *plan, const r3d_oriented_box *box);

/* Looks down the window's third axis, with its first to the right, and fills in a pyramid whose
 * size is given and whose texels are square. z runs from -1 to 1 over the window's depth. For
 * `fades`, see r3d_depth_filter. Returns false if memory ran out. */
bool r3d_draw_pyramid(r3d_prepass *prepass, const r3d_scene *scene, const r3d_oriented_box *window,
                      float least_opacity, const float *fades, r3d_pyramid *pyramid);

/* The row that takes a fragment's position to its distance from a point along a direction, over
 * `unit`. */
void r3d_set_map_row(const r3d_plan *plan, r3d_vec3 point, r3d_vec3 direction, double unit,
                     double row[4]);

typedef void r3d_rows_job(void *context, uint32_t first, uint32_t end);
/* Shares rows out among the threads. */
void r3d_run_rows(const r3d_prepass *prepass, uint32_t count, r3d_rows_job *job, void *context);

#endif
