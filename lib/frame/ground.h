/* Drawing the contact shadow on the invisible ground. */
#ifndef R3D_FRAME_GROUND_H
#define R3D_FRAME_GROUND_H

#include "frame/stage.h"
#include "shade/studio.h"

/* Leaves `out` zeroed if the camera cannot see it. Returns false if memory ran out. */
bool r3d_draw_ground(r3d_stage *stage, r3d_ground *out);

/* The same as a translucent, textured rectangle behind all else. NULL if memory ran out. */
const r3d_batch *r3d_ground_rectangle(r3d_stage *stage, const r3d_ground *ground);

#endif
