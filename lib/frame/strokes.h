/* The vertex stage of lines, points, and the edges of polygons. */
#ifndef R3D_FRAME_STROKES_H
#define R3D_FRAME_STROKES_H

#include "frame/emitter.h"

void r3d_emit_strokes(r3d_emitter *emitter, const r3d_vertex_input *input, r3d_primitive kind);
/* Returns how many of the triangles it kept. */
uint32_t r3d_emit_edges(r3d_emitter *emitter, const r3d_vertex_input *input);

#endif
