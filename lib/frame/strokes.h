/* The vertex stage of lines and points. */
#ifndef R3D_FRAME_STROKES_H
#define R3D_FRAME_STROKES_H

#include "base/cpu.h"
#include "frame/emitter.h"

/* Without `needs_clipping`, vertices may still be as far off the target as the strokes reach.
 * Returns false if all are sure to be on it. */
typedef bool r3d_strokes_kernel(r3d_emitter *emitter, const r3d_vertex_input *input,
                                const r3d_strokes *strokes, bool needs_clipping);
r3d_strokes_kernel R3D_KERNEL_NAMES(r3d_emit_strokes);

#endif
