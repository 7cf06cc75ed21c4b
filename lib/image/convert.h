/* Vectors of colours, packed as texels are, to and from the forms that pictures have. */
#ifndef R3D_IMAGE_CONVERT_H
#define R3D_IMAGE_CONVERT_H

#include "base/simd.h"
#include "r3d/image.h"

INLINE vi channel_byte(vi color, uint32_t channel) {
    return vi_low_bits(vi_shr(color, 8 * channel), 8);
}

/* A channel of a premultiplied colour, divided by its alpha and rounded. A quotient that is not
 * whole is at least 1/255 from being so, and floats therefore truncate as integers would. */
INLINE vi unpremultiply_channel(vi value, vi alpha) {
    const vi held = vi_min(value, alpha);
    const vf scaled = vf_of(vi_add(vi_sub(vi_shl(held, 8), held), vi_shr(alpha, 1)));
    return vi_of(vf_div(scaled, vf_max(vf_of(alpha), vf_set(1))));
}

/* Whether any lane is neither opaque nor clear. Only those need converting or blending. */
INLINE bool is_partly_clear(vi color) {
    const vi alpha = vi_shr(color, 24);
    return vm_bits(vm_and(vi_lt(vi_set(0), alpha), vi_lt(alpha, vi_set(255)))) != 0;
}

INLINE vi unpremultiply(vi color) {
    const vi alpha = vi_shr(color, 24);
    vi straight = alpha;
    ROLLED
    for (uint32_t i = 3; i-- > 0;)
        straight = vi_or(vi_shl(straight, 8), unpremultiply_channel(channel_byte(color, i), alpha));
    return straight;
}

/* (value * factor + bias) >> shift. The constants below are those for which this is the ratio of
 * the two ranges, rounded to the nearest, at every value. */
INLINE vi rescale(vi value, int32_t factor, int32_t bias, uint32_t shift) {
    return vi_shr(vi_add(vi_mul_halves(value, vi_set(factor)), vi_set(bias)), shift);
}

INLINE vi pack_565(vi color) {
    const vi red_and_blue =
        rescale(vi_and(color, vi_set(0x00FF00FF)), 249 * 0x10001, 1014 * 0x10001, 0);
    const vi green = rescale(channel_byte(color, 1), 253, 505, 10);
    return vi_or(vi_or(vi_and(red_and_blue, vi_set(0xF800)), vi_shl(green, 5)),
                 vi_shr(red_and_blue, 27));
}

/* Ordered dithering, where `offset` is from -0.5 to 0.5. It stays half an 8-bit step short of a
 * whole 5- or 6-bit one, so a colour that RGB565 has gets no pattern. */
INLINE vi dither_565(vi color, vf offset) {
    vi word = vi_set(0);
    ROLLED
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t bits = 5 + i % 2;
        const float scale = (float)((1u << bits) - 1) / 255;
        const vf level = vf_mad(vf_of(channel_byte(color, i)), vf_set(scale),
                                vf_mad(offset, vf_set(1 - scale), vf_set(0.5f)));
        word = vi_or(vi_shl(word, bits), vi_of(level));
    }
    return word;
}

/* Between the processor's order and the format's, either way. */
INLINE vi in_byte_order(vi word, r3d_pixel_format format) {
    return format == R3D_RGB565 ? word : vi_or(vi_shr(word, 8), vi_shl(vi_low_bits(word, 8), 8));
}

INLINE vi unpack_565(vi word) {
    const vi red = rescale(vi_shr(word, 11), 527, 23, 6);
    const vi green = rescale(vi_low_bits(vi_shr(word, 5), 6), 259, 33, 6);
    const vi blue = rescale(vi_low_bits(word, 5), 527, 23, 6);
    return vi_or(vi_or(red, vi_shl(green, 8)), vi_shl(vi_or(blue, vi_set(0xFF00)), 16));
}

#endif
