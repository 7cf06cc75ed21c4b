/* Placing an object before the camera, and dropping its meshlets that cannot be seen. */
#ifndef R3D_FRAME_CULL_H
#define R3D_FRAME_CULL_H

#include "frame/prepare.h"

/* Rows of the target that are drawn together. */
typedef struct r3d_band {
    uint32_t top, bottom;
} r3d_band;

/* The planes that bound what is seen. Those of the band only cull: they clip nothing. */
enum {
    R3D_NEAR,
    R3D_FAR,
    R3D_LEFT,
    R3D_RIGHT,
    R3D_TOP,
    R3D_BOTTOM,
    R3D_CLIP_PLANES,
    R3D_BAND_TOP = R3D_CLIP_PLANES,
    R3D_BAND_BOTTOM,
    R3D_CULL_PLANES,
    R3D_BAND_ABOVE = R3D_CULL_PLANES, /* the bottom of the band above */
    R3D_PLANES,
    R3D_PLANE_ROW = (R3D_PLANES + 3) / 4 * 4 /* whole vectors */
};

/* Matrices are rows that multiply a meshlet's (x, y, z, 1). */
typedef struct r3d_placement {
    r3d_mat4 to_camera; /* from r3d_lens_place */
    /* To clip space (X, Y, D). In perspective, depth = 1 / D and a pixel position is the target's
     * middle + (X, Y) * depth. Otherwise depth = D, and it is the middle + (X, Y). */
    double exact_clip[3][4];
    float clip[3][4];
    float camera[3][4]; /* to the camera's frame, in units of depth_scale */
    float normal[3][4];
    /* In clip space, a * X + b * Y + c * D + d is not negative on the inner side of each. */
    double clip_planes[R3D_CLIP_PLANES][4];
    float planes[4][R3D_PLANE_ROW]; /* `plane_rows`, in the meshlet's space */
    float eye[4];                   /* in the meshlet's space; [3] is 0 if it is infinitely far */
    bool mirrored;
    bool is_solid; /* its fronts hide its backs */
    bool has_eye;
    /* What is kept from one object to the next, as the planes in clip space are. */
    bool has_view, on_top;
    float reach;
    double per_unit, depth_offset, clip_scales[3];
    /* All planes, as a row per coefficient, and widened as far as the state's strokes reach. */
    double plane_rows[4][R3D_PLANE_ROW];
} r3d_placement;

/* Moves the sides of the view out by so many pixels. */
static inline void r3d_widen_view(double planes[][4], bool perspective, float reach) {
    for (uint32_t i = R3D_LEFT; i <= R3D_BOTTOM; i++)
        planes[i][perspective ? 2 : 3] += (double)reach;
}

/* Whether one placement serves both. */
static inline bool r3d_share_placement(const r3d_draw_call *a, const r3d_draw_call *b) {
    return a->object == b->object && a->node == b->node && r3d_call_reach(a) == r3d_call_reach(b) &&
           (!a->object->part_matrices || a->instance->part == b->instance->part);
}

/* Returns false if none of the object is in the band. The placement is zeroed, or was last used
 * with this plan and band. */
bool r3d_place(r3d_placement *placement, const r3d_plan *plan, const r3d_draw_call *call,
               r3d_band band);

typedef enum r3d_containment { R3D_OUT_OF_VIEW, R3D_PARTLY_IN_VIEW, R3D_IN_VIEW } r3d_containment;

r3d_containment r3d_cull_box(const r3d_placement *placement, const float center[3],
                             const float extent[3]);
/* Whether the band above this one takes the meshlet too. */
bool r3d_reaches_band_above(const r3d_placement *placement, const r3d_meshlet *meshlet);
/* Whether all of the meshlet's triangles face away. */
bool r3d_cull_cone(const r3d_placement *placement, const r3d_meshlet *meshlet);
/* Whether they all face the eye. */
bool r3d_faces_the_eye(const r3d_placement *placement, const r3d_meshlet *meshlet);

#endif
