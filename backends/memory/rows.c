#include "rows.h"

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

static rgba load(const r3d_memory_desc *desc, const uint8_t *pixel) {
    if (desc->format == R3D_RGB565) {
        uint16_t half;
        memcpy(&half, pixel, sizeof half);
        const uint32_t word = half;
        return (rgba){((word >> 11) * 255 + 15) / 31, ((word >> 5 & 63) * 255 + 31) / 63,
                      ((word & 31) * 255 + 15) / 31, 255};
    }
    const uint32_t red = desc->format == R3D_BGRA8 ? 2 : 0,
                   alpha = desc->premultiplied ? 255 : pixel[3];
    return (rgba){times(pixel[red], alpha), times(pixel[1], alpha), times(pixel[2 - red], alpha),
                  pixel[3]};
}

static uint8_t divide(uint32_t channel, uint32_t alpha) {
    return (uint8_t)(channel >= alpha ? 255 : (channel * 255 + alpha / 2) / alpha);
}

static void store(const r3d_memory_desc *desc, uint8_t *pixel, rgba c) {
    if (desc->format == R3D_RGB565) {
        const uint16_t word = pack_565(c);
        memcpy(pixel, &word, sizeof word);
        return;
    }
    if (!desc->premultiplied && c.a > 0 && c.a < 255)
        c = (rgba){divide(c.r, c.a), divide(c.g, c.a), divide(c.b, c.a), c.a};
    const uint32_t red = desc->format == R3D_BGRA8 ? 2 : 0;
    pixel[red] = (uint8_t)c.r;
    pixel[1] = (uint8_t)c.g;
    pixel[2 - red] = (uint8_t)c.b;
    pixel[3] = (uint8_t)c.a;
}

void r3d_canvas_store(const r3d_memory_canvas *canvas, uint32_t x, uint32_t y,
                      const uint32_t *colors, uint32_t count) {
    const r3d_memory_desc desc = canvas->desc;
    uint8_t *pixel = (uint8_t *)r3d_canvas_pixel(canvas, x, y);
    if (desc.format == R3D_RGB565 && !desc.overlay) {
        for (size_t i = 0; i < count; i++) {
            const uint16_t word = pack_565(unpack(colors[i]));
            memcpy(pixel + 2 * i, &word, sizeof word);
        }
        return;
    }
    for (uint32_t i = 0; i < count; i++, pixel += r3d_pixel_size(desc.format)) {
        rgba c = unpack(colors[i]);
        if (desc.overlay && c.a == 0)
            continue;
        if (desc.overlay && c.a < 255) {
            const rgba under = load(&desc, pixel);
            const uint32_t rest = 255 - c.a;
            c = (rgba){c.r + times(under.r, rest), c.g + times(under.g, rest),
                       c.b + times(under.b, rest), c.a + times(under.a, rest)};
        }
        store(&desc, pixel, c);
    }
}
