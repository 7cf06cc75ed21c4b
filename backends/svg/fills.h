/* Turns a frame's textured faces into fills, as sharp as a budget of bytes allows. */
#ifndef R3D_SVG_FILLS_H
#define R3D_SVG_FILLS_H

#include "bake.h"

/* What stands for the list's primitives from the next textured one up to `end`. */
typedef struct r3d_svg_fill {
    struct r3d_svg_fill *next;
    r3d_list_place end;
    /* With no points, the fill is an image of the whole picture, and may stand for primitives of
     * any kind. */
    const r3d_outline_point *outline;
    uint32_t point_count;
    r3d_baked baked;
} r3d_svg_fill;

/* Returns the first fill of the baker's list, which has textured faces; or NULL if memory ran out.
 * The fills last until the baker's `results` are reset. */
const r3d_svg_fill *r3d_make_fills(r3d_baker *baker);

#endif
