/* What flat shading lights a triangle by. A file that is no kernel gets it with one lane. */
#ifndef R3D_FRAME_FACET_H
#define R3D_FRAME_FACET_H

#include "base/simd.h"

typedef struct v_facet {
    vf3 middle, normal; /* which lighting gives length 1 */
} v_facet;

INLINE vf sum_of_sizes(vf3 v) { return vf_add(vf_add(vf_abs(v.x), vf_abs(v.y)), vf_abs(v.z)); }

INLINE v_facet facet_of(vf3 a, vf3 b, vf3 c) {
    const vf3 ab = vf3_sub(b, a), ac = vf3_sub(c, a);
    /* So that the products fit in floats, however large or small the model is. */
    const vf scale =
        vf_div(vf_set(1), vf_max(vf_add(sum_of_sizes(ab), sum_of_sizes(ac)), vf_set(1e-37f)));
    const vf3 u = vf3_scale(ab, scale), v = vf3_scale(ac, scale);
    return (v_facet){vf3_add(a, vf3_scale(vf3_add(ab, ac), vf_set(1.0f / 3))), vf3_cross(u, v)};
}

#endif
