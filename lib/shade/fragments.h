/* What the steps of shading read and write, as a row for each value. Each step is a short loop over
 * whole rows, so that the processor can overlap one vector's waiting with the next's work. */
#ifndef R3D_SHADE_FRAGMENTS_H
#define R3D_SHADE_FRAGMENTS_H

#include "base/simd.h"
#include "image/map.h"

enum { R3D_ROW = 128 };

/* Pixels, or vertices that are lit. A step reads only the rows that its paint calls for, and goes
 * on to the end of the last vector. */
typedef struct r3d_fragments {
    /* Normals may have any length. The position is in the camera's
     * frame, in units of the view's depth_scale: see r3d_needs_positions. */
    _Alignas(64) float at[R3D_ATTRIBUTE_COUNT][R3D_ROW];
    float uv_steps[R3D_UV_SETS][2][2][R3D_ROW]; /* as in v_uv */

    /* Vectors of one flat face may share their normals, and so their diffuse light, unless there is
     * a point light. Those of the vector from i on start at normal_of[i] in their rows. */
    uint8_t normal_of[R3D_ROW];
    uint32_t normal_count;

    float diffuse[3][R3D_ROW], highlight[3][R3D_ROW]; /* from r3d_illuminate */
    float texels[R3D_SLOT_COUNT][4][R3D_ROW];         /* from r3d_sample_maps; premultiplied */
    bool has_highlight;                               /* if not, its rows are not filled in */
    bool has_alpha[R3D_SLOT_COUNT];                   /* if not, the fourth row is not filled in */
} r3d_fragments;

#endif
