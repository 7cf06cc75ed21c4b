/* From linear light of any strength to what a display can show. */
#ifndef R3D_SHADE_TONE_MAP_H
#define R3D_SHADE_TONE_MAP_H

#include "base/simd.h"

/* Khronos PBR Neutral. The result is from 0 to 1. */
INLINE vf3 tone_map(vf3 light) {
    const float start = 0.76f, room = 1 - start, desaturation = 0.15f;
    light = vf3_clamp(light, 0, 1e9f);
    const vf least = vf_min(vf3_least(light), vf_set(0.08f));
    const vf3 color = vf3_sub(light, vf3_all(vf_sub(least, vf_mul(vf_scale(least, 6.25f), least))));
    const vf peak = vf_max(vf3_most(color), vf_set(start));
    const vm is_bright = vf_lt(vf_set(start), peak);
    if (!vm_bits(is_bright))
        return color;
    const vf top = vf_one_minus(vf_div(vf_set(room * room), vf_add(peak, vf_set(room - start))));
    const vf excess = vf_mul(vf_scale(vf_sub(peak, top), desaturation), peak);
    return vf3_select(is_bright,
                      vf3_scale(vf3_add(color, vf3_all(excess)), vf_div(top, vf_add(peak, excess))),
                      color);
}

#endif
