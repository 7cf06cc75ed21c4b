/* The first stage: from a scene to a plan of what to transform, and how. */
#ifndef R3D_FRAME_PREPARE_H
#define R3D_FRAME_PREPARE_H

#include "frame/state.h"
#include "lower/pass.h"
#include "raster/rectangle.h"
#include "scene/layer.h"
#include "scene/lens.h"

/* One instance of one object; or its outline, or a run of what a cut leaves of it. */
typedef struct r3d_draw_call {
    const r3d_object *object;
    const r3d_group *group;
    const r3d_meshlet *meshlets;
    const r3d_instance *instance;
    union {
        const r3d_draw_state *state;
        uint32_t request; /* while the calls are listed */
    };
    uint64_t first_meshlet; /* counting through all calls */
    uint32_t node;
    uint8_t role; /* r3d_role */
    bool solid;   /* the node is closed, whole and opaque */
    bool is_cut;  /* a plane may touch the node */
} r3d_draw_call;

/* The pixels by which its strokes may spread from their centre lines, or 0. */
static inline float r3d_call_reach(const r3d_draw_call *call) {
    return call->role >= R3D_ROLE_RIM ? r3d_stroke_reach(call->state->wire.width)
                                      : call->state->reach;
}

typedef struct r3d_plan {
    const r3d_scene *scene;
    r3d_target target;
    r3d_lens lens;
    r3d_view view;
    double depth_scale, depth_offset; /* the view's, before rounding */
    double pixel_size;
    r3d_draw_call *calls;
    size_t call_count;
    uint64_t meshlet_count, triangle_count;
    uint64_t most_bytes; /* roughly what the draw list would take if nothing were culled */
    /* Above 0 in a depth pass, which has no colours, and only faces that are this opaque. */
    float least_opacity;
    r3d_batches ground;    /* for a backend that cannot draw the studio's */
    int32_t crease_cosine; /* an r3d_linked_edge with less is a crease */
    bool tests_depth;
    bool has_drawings, has_other_faces; /* than those of drawings */
    bool has_faces[2];                  /* by r3d_paint.on_top */
    bool has_lit_points;
    bool sizes_clouds;  /* by their density: the caller's scene gave points no size */
    bool orders_blends; /* some paint blends, and the backend cannot sort it */
    bool pulls_strokes; /* nothing later will test them by their centre lines */
} r3d_plan;

/* Whether the backend gets only the stretches of lines that show, and no faces to hide the rest. */
static inline bool r3d_is_line_art(const r3d_plan *plan) {
    return plan->has_drawings && !plan->has_other_faces && !plan->tests_depth;
}

/* If memory runs out, the arena is marked. */
r3d_plan r3d_prepare(const r3d_pass *pass, const r3d_scene *scene, float least_opacity);

#endif
