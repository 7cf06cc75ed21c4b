/* The edges of a meshlet's polygons, for the wire modes. */
#ifndef R3D_FRAME_EDGES_H
#define R3D_FRAME_EDGES_H

#include "frame/emitter.h"

typedef struct r3d_meshlet_edges {
    r3d_strokes strokes;
    uint32_t triangles; /* those that were not culled */
    float rises[3 * R3D_MESHLET_PRIMITIVES];
} r3d_meshlet_edges;

/* Whether the edges of faces that face away are left out. */
bool r3d_culls_edges(const r3d_emitter *emitter);
/* Lists each edge once. */
void r3d_find_edges(r3d_meshlet_edges *self, r3d_emitter *emitter, const r3d_meshlet *meshlet,
                    const r3d_vertex_input *input);

#endif
