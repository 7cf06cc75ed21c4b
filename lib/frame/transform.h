/* The second stage: from the plan's meshlets to batches on screen, on all threads. */
#ifndef R3D_FRAME_TRANSFORM_H
#define R3D_FRAME_TRANSFORM_H

#include "frame/emitter.h"

r3d_layers r3d_transform(const r3d_pass *pass, const r3d_plan *plan, r3d_band band);

#endif
