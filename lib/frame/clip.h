/* Clipping to the view, in doubles: a vertex may be a million pictures away. */
#ifndef R3D_FRAME_CLIP_H
#define R3D_FRAME_CLIP_H

#include "frame/emitter.h"

/* A vertex of the meshlet in clip space: see r3d_placement. */
static inline r3d_vec3 r3d_clip_position(const r3d_placement *placement,
                                         const r3d_vertex_input *input, uint32_t index) {
    const r3d_vec3 p = r3d_input_position(input, index);
    double clip[3];
    for (uint32_t i = 0; i < 3; i++) {
        const double *row = placement->exact_clip[i];
        clip[i] = row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
    }
    return (r3d_vec3){clip[0], clip[1], clip[2]};
}

/* Adds what is in view of the strokes to their list. A centre may be off the target, by as much as
 * the stroke reaches. `vertices` is a batch with no primitives yet. `outside` has a bit for each
 * plane that each vertex is beyond. */
void r3d_clip_strokes(r3d_emitter *emitter, const r3d_vertex_input *input,
                      const r3d_strokes *strokes, const r3d_batch *vertices,
                      const uint32_t *outside);

/* Adds to `list` what is in view of the triangles of `crossing`, if it runs clockwise (or, with
 * `reverse`, the other way). `outside` has a bit for each plane that each vertex is beyond.
 * Returns how many triangles left something. */
uint32_t r3d_clip_triangles(r3d_emitter *emitter, const r3d_vertex_input *input,
                            const r3d_batch *crossing, const uint32_t *outside, bool reverse,
                            r3d_list *list);

#endif
