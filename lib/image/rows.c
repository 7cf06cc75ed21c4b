#include "image/rows.h"

#include "image/pixels.h"

#include <string.h>

typedef struct rgba {
    uint32_t r, g, b, a;
} rgba;

static uint32_t times(uint32_t a, uint32_t b) { return (a * b + 127) / 255; }

static uint16_t pack_565(rgba c) {
    return (uint16_t)(times(c.r, 31) << 11 | times(c.g, 63) << 5 | times(c.b, 31));
}

static rgba unpack(uint32_t color) {
    return (rgba){color & 255, color >> 8 & 255, color >> 16 & 255, color >> 24};
}

static rgba read_pixel(r3d_pixel_format format, const uint8_t *pixel) {
    if (format == R3D_RGB565) {
        uint16_t half;
        memcpy(&half, pixel, sizeof half);
        const uint32_t word = half;
        return (rgba){((word >> 11) * 255 + 15) / 31, ((word >> 5 & 63) * 255 + 31) / 63,
                      ((word & 31) * 255 + 15) / 31, 255};
    }
    const uint32_t red = format == R3D_BGRA8 ? 2 : 0;
    return (rgba){pixel[red], pixel[1], pixel[2 - red], pixel[3]};
}

/* With `divides`, the colour is premultiplied and the pixel is not. */
static inline void write_pixel(r3d_pixel_format format, uint8_t *pixel, rgba c, bool divides) {
    if (format == R3D_RGB565) {
        const uint16_t word = pack_565(c);
        memcpy(pixel, &word, sizeof word);
        return;
    }
    const uint32_t red = format == R3D_BGRA8 ? 2 : 0;
    pixel[red] = (uint8_t)c.r;
    pixel[1] = (uint8_t)c.g;
    pixel[2 - red] = (uint8_t)c.b;
    pixel[3] = (uint8_t)c.a;
    for (uint32_t i = 0; i < 3 && divides && c.a > 0 && c.a < 255; i++)
        pixel[i] = r3d_unpremultiply(pixel[i], c.a);
}

void r3d_row_store(const r3d_memory_image *image, uint32_t x, uint32_t y, const uint32_t *colors,
                   uint32_t count, bool overlay) {
    const r3d_pixel_format format = image->format;
    const bool straight = !image->premultiplied;
    uint8_t *pixel = r3d_pixel_at(image, x, y);
    if (format == R3D_RGB565 && !overlay) {
        for (size_t i = 0; i < count; i++)
            write_pixel(R3D_RGB565, pixel + 2 * i, unpack(colors[i]), false);
        return;
    }
    for (uint32_t i = 0; i < count; i++, pixel += r3d_pixel_size(format)) {
        rgba c = unpack(colors[i]);
        if (overlay && c.a == 0)
            continue;
        if (overlay && c.a < 255) {
            const rgba under = read_pixel(format, pixel);
            const uint32_t rest = 255 - c.a, alpha = straight ? under.a : 255;
            c = (rgba){c.r + times(times(under.r, alpha), rest),
                       c.g + times(times(under.g, alpha), rest),
                       c.b + times(times(under.b, alpha), rest), c.a + times(under.a, rest)};
        }
        write_pixel(format, pixel, c, straight);
    }
}

void r3d_row_load(const r3d_memory_image *image, uint32_t y, size_t channels, uint8_t *out) {
    const r3d_memory_image from = *image;
    const uint8_t *in = r3d_pixel_at(image, 0, y);
    if (from.format == R3D_RGBA8 && !from.premultiplied) {
        for (size_t x = 0; x < from.width; x++)
            memcpy(out + channels * x, in + 4 * x, 4);
        return;
    }
    for (size_t x = 0; x < from.width; x++, in += r3d_pixel_size(from.format))
        write_pixel(R3D_RGBA8, out + channels * x, read_pixel(from.format, in), from.premultiplied);
}
