/* The second stage: from the plan's meshlets to batches on screen, on all threads. */
#ifndef R3D_FRAME_TRANSFORM_H
#define R3D_FRAME_TRANSFORM_H

#include "base/cpu.h"
#include "frame/cull.h"

typedef struct r3d_layers {
    r3d_list lists[R3D_LAYER_COUNT];
    uint64_t kept;    /* the plan's triangles that were not culled, but for repeats */
    uint64_t repeats; /* triangles in the lists that an earlier band counted */
} r3d_layers;

r3d_layers r3d_transform(const r3d_pass *pass, const r3d_plan *plan, r3d_band band, r3d_simd simd);

/* One job's state, as it goes through its meshlets. */
typedef struct r3d_work {
    const r3d_plan *plan;
    const r3d_surface *surface;
    const r3d_group *group;
    r3d_placement placement;
    r3d_cursor *cursor;
    r3d_layers layers;
} r3d_work;

/* Where a meshlet's vertices are, by attribute. Each is the first of its rows, or NULL. */
typedef struct r3d_source {
    const float *positions, *normals, *uvs, *colors;
    const float *lit_at; /* where each vertex is lit: its position, or the middle of its face */
    const uint32_t *primitives;
    uint32_t stride, vertex_count, primitive_count;
} r3d_source;

static inline r3d_vec3 r3d_source_position(const r3d_source *source, uint32_t vertex) {
    const float *x = source->positions + vertex;
    return (r3d_vec3){x[0], x[source->stride], x[2 * (size_t)source->stride]};
}

/* triangles.c: transforms, culls, clips and lights a meshlet's triangles. Returns how many of them
 * it kept. */
typedef uint32_t r3d_triangles_kernel(r3d_work *work, const r3d_source *source,
                                      bool needs_clipping);
r3d_triangles_kernel R3D_KERNEL_NAMES(r3d_emit_triangles);

/* facets.c: the same, for surfaces whose triangles cannot share vertices. */
uint32_t r3d_emit_facets(r3d_work *work, const r3d_source *source, bool needs_clipping,
                         r3d_triangles_kernel *kernel);

/* strokes.c: a meshlet's lines or points; and its polygons' edges, returning the triangles kept. */
void r3d_emit_strokes(r3d_work *work, const r3d_source *source);
uint32_t r3d_emit_edges(r3d_work *work, const r3d_source *source);

#endif
