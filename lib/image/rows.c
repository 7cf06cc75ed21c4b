#include "image/rows.h"

#include "image/convert.h"

static uint32_t read_pixel(r3d_pixel_format format, const uint8_t *pixel) {
    if (r3d_is_565(format)) {
        uint16_t word;
        memcpy(&word, pixel, sizeof word);
        return unpack_565(in_byte_order(word, format));
    }
    const uint32_t red = format == R3D_BGRA8 ? 2 : 0;
    return pixel[red] | (uint32_t)pixel[1] << 8 | (uint32_t)pixel[2 - red] << 16 |
           (uint32_t)pixel[3] << 24;
}

void r3d_row_store(const r3d_memory_image *image, uint32_t y, const uint32_t *colors) {
    const size_t red = image->format == R3D_BGRA8 ? 2 : 0;
    const bool straight = !image->premultiplied;
    uint8_t *pixel = r3d_pixel_at(image, 0, y);
    for (uint32_t x = 0, width = image->width; x < width; x++, pixel += 4) {
        const uint32_t color =
            straight && is_partly_clear(colors[x]) ? unpremultiply(colors[x]) : colors[x];
        vi_store(pixel, color);
        pixel[red] = (uint8_t)color;
        pixel[2 - red] = (uint8_t)(color >> 16);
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
    for (size_t x = 0; x < from.width; x++, in += r3d_pixel_size(from.format)) {
        const uint32_t color = read_pixel(from.format, in);
        vi_store(out + channels * x,
                 from.premultiplied && is_partly_clear(color) ? unpremultiply(color) : color);
    }
}
