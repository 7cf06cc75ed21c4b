/* Feature edges: the creases, open borders and silhouettes of an instance. */
#ifndef R3D_FRAME_OUTLINE_H
#define R3D_FRAME_OUTLINE_H

#include "frame/strokes.h"

/* For so many of the call's meshlets, from `first`. Its mesh has its topology. */
void r3d_emit_outline(r3d_emitter *emitter, const r3d_draw_call *call, uint32_t first,
                      uint32_t count, r3d_strokes_kernel *kernel);

#endif
