/* Flat shading and projected textures belong to faces, so each triangle gets vertices of its own.
 */
#ifndef R3D_FRAME_FACETS_H
#define R3D_FRAME_FACETS_H

#include "frame/triangles.h"

/* As the kernel, which it calls. */
uint32_t r3d_emit_facets(r3d_emitter *emitter, const r3d_vertex_input *input, bool needs_clipping,
                         r3d_triangles_kernel *kernel);

#endif
