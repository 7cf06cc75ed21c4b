/* Clipping to the view, in doubles: a vertex may be a million pictures away. */
#ifndef R3D_FRAME_CLIP_H
#define R3D_FRAME_CLIP_H

#include "frame/emitter.h"

typedef struct r3d_clip_vertex {
    double clip[3]; /* see r3d_placement */
    r3d_vertex vertex;
    bool on_screen; /* the vertex has its x, y and depth */
} r3d_clip_vertex;

/* A vertex of the meshlet in clip space, with no attributes yet. */
r3d_clip_vertex r3d_clip_vertex_of(const r3d_placement *placement, const r3d_vertex_input *input,
                                   uint32_t index);

/* Clips a point (count 1) or a line (2) and projects it into `out`. Its centre may be off the
 * target, by as much as it reaches. Returns false if none is left. */
bool r3d_clip_stroke(const r3d_emitter *emitter, r3d_clip_vertex *ends, uint32_t count,
                     r3d_vertex *out);

/* Adds to `list` what is in view of the triangles of `crossing`, if it runs clockwise (or, with
 * `reverse`, the other way). `outside` has a bit for each plane that each vertex is beyond.
 * Returns how many triangles left something. */
uint32_t r3d_clip_triangles(r3d_emitter *emitter, const r3d_vertex_input *input,
                            const r3d_batch *crossing, const uint32_t *outside, bool reverse,
                            r3d_list *list);

#endif
