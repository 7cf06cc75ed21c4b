/* Premultiplied colours, packed as a texel is. */
#ifndef R3D_SHADE_COLOR_H
#define R3D_SHADE_COLOR_H

#include "image/sampler.h"

INLINE vi join_channels(vi rb, vi ga) { return vi_or(rb, vi_shl(ga, 8)); }

INLINE vi mean_of_four(const vi colors[4]) {
    vi rb = vi_set(0x00020002), ga = rb;
    for (size_t i = 0; i < 4; i++) {
        rb = vi_add(rb, red_blue(colors[i]));
        ga = vi_add(ga, green_alpha(colors[i]));
    }
    return join_channels(red_blue(vi_shr(rb, 2)), red_blue(vi_shr(ga, 2)));
}

INLINE vi swap_red_and_blue(vi color) {
    const vi rb = red_blue(color);
    return vi_or(vi_sub(color, rb), vi_or(vi_shl(rb, 16), vi_shr(rb, 16)));
}

/* Of a colour that is not yet premultiplied or clamped, with its alpha times `opacity`. */
INLINE vi pack_color(v_rgba straight, float opacity) {
    const vf alpha = vf_scale(straight.alpha, 255 * opacity);
    const vf3 color = vf3_scale(straight.color, alpha);
    return vf4_to_bytes(
        (vf4){vf_min(alpha, color.x), vf_min(alpha, color.y), vf_min(alpha, color.z), alpha});
}

INLINE vi scale_halves(vi halves, vi by) {
    const vi product = vi_add(vi_mul_halves(halves, by), vi_set(0x00800080));
    return vi_high_bytes(vi_add(product, vi_high_bytes(product)));
}

INLINE vi over(vi color, vi under) {
    const vi rest = in_both_halves(vi_sub(vi_set(255), vi_shr(color, 24)));
    return vi_add(color, join_channels(scale_halves(red_blue(under), rest),
                                       scale_halves(green_alpha(under), rest)));
}

#endif
