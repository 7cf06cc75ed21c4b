/* From a meshlet's vertices to the screen, a vector at a time. */
#ifndef R3D_FRAME_PROJECT_H
#define R3D_FRAME_PROJECT_H

#include "base/simd.h"
#include "frame/emitter.h"

enum { ROW = R3D_BATCH_VERTICES };

typedef struct projected_vertices {
    _Alignas(64) float screen[3][ROW]; /* x, y and depth, as a batch holds them */
    float fixed[3][ROW]; /* the bits of integers: x and y in 256ths, and the planes it is outside */
    uint32_t left, top, right, bottom;
    float nearest;
} projected_vertices;

/* Lanes past the last vertex repeat the first, so that they disturb no bound and hold no denormal.
 */
INLINE vf load_row(const r3d_vertex_input *input, const float *row, uint32_t first) {
    return vf_select(vm_live(first, input->vertex_count), vf_load(row + first), vf_set(row[0]));
}

INLINE vf3 load_rows(const r3d_vertex_input *input, const float *row, uint32_t first) {
    const size_t stride = input->stride;
    return (vf3){load_row(input, row, first), load_row(input, row + stride, first),
                 load_row(input, row + 2 * stride, first)};
}

INLINE vf3 load_attribute(const r3d_vertex_input *input, r3d_attribute attribute, uint32_t first) {
    return load_rows(input, r3d_input_row(input, attribute), first);
}

/* With `needs_clipping`, the box and the nearest depth are of the vertices that are in view. */
void R3D_KERNEL(r3d_project)(const r3d_emitter *emitter, const r3d_vertex_input *input,
                             bool needs_clipping, projected_vertices *out);

#endif
