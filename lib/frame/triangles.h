/* The vertex stage of triangles: transforming, culling, clipping and lighting. */
#ifndef R3D_FRAME_TRIANGLES_H
#define R3D_FRAME_TRIANGLES_H

#include "base/cpu.h"
#include "frame/emitter.h"

/* Returns how many of the triangles it kept. */
typedef uint32_t r3d_triangles_kernel(r3d_emitter *emitter, const r3d_vertex_input *input,
                                      bool needs_clipping);
r3d_triangles_kernel R3D_KERNEL_NAMES(r3d_emit_triangles);

#endif
