/* What the functions that turn a meshlet into batches work with. */
#ifndef R3D_FRAME_EMITTER_H
#define R3D_FRAME_EMITTER_H

#include "frame/cull.h"

typedef struct r3d_layers {
    r3d_list lists[R3D_LAYER_COUNT];
    r3d_list traced;  /* lines that lie over all those, and need no ordering */
    uint64_t kept;    /* the plan's triangles that were not culled, but for repeats */
    uint64_t repeats; /* triangles in the lists that an earlier band counted */
} r3d_layers;

/* One job's state, as it goes through its meshlets. */
typedef struct r3d_emitter {
    const r3d_plan *plan;
    const r3d_draw_state *state;
    r3d_placement placement;
    r3d_cursor *cursor;
    r3d_layers layers;
    const r3d_paint *sized_paint; /* the last that a cloud's points were given */
} r3d_emitter;

static inline bool r3d_culls_backs(const r3d_emitter *emitter) {
    return emitter->placement.is_solid || emitter->state->hides_backs;
}

/* A meshlet's vertices and primitives, or those made from them. */
typedef struct r3d_vertex_input {
    const float *data;   /* rows, `stride` floats apart; the position's come first */
    const uint8_t *rows; /* by attribute */
    const float *lit_at; /* where each vertex is lit: its position, or the middle of its face */
    const uint32_t *primitives;
    uint32_t stride, vertex_count, primitive_count;
} r3d_vertex_input;

/* Lines or points between a meshlet's vertices, and how they are to be drawn. */
typedef struct r3d_strokes {
    const r3d_paint *paint;
    r3d_list *list;
    r3d_primitive kind;
    uint32_t attributes;
    const uint32_t *words; /* as a batch has them; they last as long as the list */
    uint32_t count;        /* may be more than a batch holds */
    /* A stroke has one depth across its width, so under a plain depth test it is pulled towards the
     * eye, or half of it would sink into its surface. */
    bool pulled;
    const float *rises; /* by how much that surface rises within each; or NULL */
    const float
        *slopes; /* or else the tangent of its angle to the screen; if NULL too, that is 1 */
} r3d_strokes;

/* For the edges of the state's faces. */
static inline r3d_strokes r3d_edge_strokes(r3d_emitter *emitter, const uint32_t *words,
                                           uint32_t count) {
    const r3d_paint *paint = &emitter->state->wire;
    const r3d_layer layer =
        paint->alpha == R3D_ALPHA_BLEND ? R3D_LAYER_BLEND_STROKES : R3D_LAYER_EDGES;
    return (r3d_strokes){.paint = paint,
                         .list = &emitter->layers.lists[layer],
                         .kind = R3D_LINES,
                         .attributes = R3D_HAS_POSITION,
                         .words = words,
                         .count = count,
                         .pulled = emitter->plan->pulls_strokes && emitter->state->has_faces};
}

static inline const float *r3d_input_row(const r3d_vertex_input *input, uint32_t attribute) {
    return input->data + (size_t)input->rows[attribute] * input->stride;
}

static inline r3d_vec3 r3d_input_position(const r3d_vertex_input *input, uint32_t vertex) {
    const float *x = input->data + vertex;
    return (r3d_vec3){x[0], x[input->stride], x[2 * (size_t)input->stride]};
}

#endif
