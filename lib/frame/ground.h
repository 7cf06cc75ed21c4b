/* Drawing the contact shadow on the invisible ground. */
#ifndef R3D_FRAME_GROUND_H
#define R3D_FRAME_GROUND_H

#include "frame/prepass.h"
#include "shade/studio.h"

/* Leaves `out` zeroed if the camera cannot see it. Returns false if memory ran out. */
bool r3d_draw_ground(r3d_prepass *prepass, r3d_ground *out);

/* The same as a grid of translucent triangles behind all else. If memory runs out, the prepass's
 * lasting arena is marked. */
r3d_batches r3d_ground_grid(r3d_prepass *prepass, const r3d_ground *ground);

#endif
