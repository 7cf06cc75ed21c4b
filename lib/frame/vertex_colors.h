/* The colours of a meshlet's vertices: their own, their material's, and their light. */
#ifndef R3D_FRAME_VERTEX_COLORS_H
#define R3D_FRAME_VERTEX_COLORS_H

#include "frame/project.h"

/* Writes a batch's rows from R3D_RED on: the colour, any glow, and if the state is lowered, any
 * opacity. */
void R3D_KERNEL(r3d_write_colors)(const r3d_emitter *emitter, const r3d_vertex_input *input,
                                  bool back, float *row, size_t stride);

#endif
