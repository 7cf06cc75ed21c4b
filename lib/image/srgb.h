/* Between linear light and display values, by the curve of IEC 61966-2-1. */
#ifndef R3D_IMAGE_SRGB_H
#define R3D_IMAGE_SRGB_H

#include "base/simd.h"

#define SRGB_TOE_SLOPE 12.92
#define SRGB_TOE_END 0.0031308 /* linear */

/* Exact, for any value from 0 up. */
r3d_color r3d_display_color(r3d_color linear);

/* The rest are for values from 0 to 1. Their polynomials are minimax fits, within a tenth of a
 * level of 255. */

INLINE vf decode_srgb_channel(vf x) {
    vf sum = vf_mad(x, vf_set(-0.11112924f), vf_set(0.51829049f));
    sum = vf_mad(vf_mad(sum, x, vf_set(0.56382278f)), x, vf_set(0.02795488f));
    return vf_select(vf_lt(x, vf_set((float)(SRGB_TOE_END * SRGB_TOE_SLOPE))),
                     vf_scale(x, (float)(1 / SRGB_TOE_SLOPE)), vf_mad(sum, x, vf_set(0.00106108f)));
}

INLINE vf encode_srgb_channel(vf x) {
    const vf root = vf_sqrt(x);
    vf sum = vf_mad(root, vf_set(0.48307496f), vf_set(-1.54423443f));
    sum = vf_mad(vf_mad(sum, root, vf_set(1.96641996f)), root, vf_set(-1.38009346f));
    sum = vf_mad(vf_mad(sum, root, vf_set(1.51481298f)), root, vf_set(-0.03998001f));
    return vf_select(vf_lt(x, vf_set((float)SRGB_TOE_END)), vf_scale(x, (float)SRGB_TOE_SLOPE),
                     sum);
}

INLINE vf3 decode_srgb(vf3 c) {
    return (vf3){decode_srgb_channel(c.x), decode_srgb_channel(c.y), decode_srgb_channel(c.z)};
}

INLINE vf3 encode_srgb(vf3 c) {
    return (vf3){encode_srgb_channel(c.x), encode_srgb_channel(c.y), encode_srgb_channel(c.z)};
}

#endif
