/* What shows where primitives are coplanar. Drawing and picking both go by it. */
#ifndef R3D_SCENE_LAYER_H
#define R3D_SCENE_LAYER_H

#include "r3d/backend.h"

/* The parts of a draw list, in order. Of coplanar faces the later shows, so a front face wins over
 * a back face: walls that are modelled as two faces, back to back, show the right side. */
typedef enum r3d_layer {
    R3D_LAYER_BACK,
    R3D_LAYER_FRONT,
    R3D_LAYER_CUTOUT_BACK,
    R3D_LAYER_CUTOUT_FRONT,
    R3D_LAYER_STROKES,
    R3D_LAYER_EDGES,
    R3D_LAYER_BLEND_BACK,
    R3D_LAYER_BLEND_FRONT,
    R3D_LAYER_BLEND_STROKES,
    R3D_LAYER_COUNT
} r3d_layer;

static inline r3d_layer r3d_face_layer(r3d_alpha alpha, bool back) {
    if (alpha == R3D_ALPHA_OPAQUE)
        return back ? R3D_LAYER_BACK : R3D_LAYER_FRONT;
    if (alpha == R3D_ALPHA_CUTOUT)
        return back ? R3D_LAYER_CUTOUT_BACK : R3D_LAYER_CUTOUT_FRONT;
    return back ? R3D_LAYER_BLEND_BACK : R3D_LAYER_BLEND_FRONT;
}

static inline r3d_layer r3d_stroke_layer(r3d_alpha alpha) {
    return alpha == R3D_ALPHA_BLEND ? R3D_LAYER_BLEND_STROKES : R3D_LAYER_STROKES;
}

#endif
