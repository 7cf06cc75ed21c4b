/* The margins of the depth test, which r3d/backend.h describes. A file that is no kernel gets them
 * with one lane. */
#ifndef R3D_SCENE_MARGINS_H
#define R3D_SCENE_MARGINS_H

#include "base/simd.h"
#include "r3d/backend.h"

/* `range` is how much the depth changes over the whole primitive. */
INLINE vf depth_tolerance(vf slope, vf nearest, vf range) {
    return vf_add(vf_min(vf_scale(slope, R3D_TOLERANCE_PER_SLOPE), range),
                  vf_scale(nearest, R3D_TOLERANCE_PER_DEPTH));
}

INLINE vf depth_per_pixel(const r3d_view *view, vf depth) {
    return view->perspective ? vf_scale(depth, view->pixel_size)
                             : vf_set(view->pixel_size / view->depth_scale);
}

/* Both arguments are divided by twice the triangle's area. */
INLINE vf triangle_fineness(vf one, vf longest) {
    return vf_max(vf_sqrt(one), vf_scale(longest, 1.0f / 8));
}

INLINE vf line_leeway(vf slope, vf per_pixel, vf reach, vf fineness) {
    return vf_mul(vf_mul(reach, vf_add(slope, per_pixel)),
                  vf_clamp(vf_mad(vf_mul(reach, fineness), vf_set(2), vf_set(-0.5f)), 0, 1));
}

#endif
