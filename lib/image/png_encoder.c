#include "image/png_encoder.h"

#include "image/pixels.h"
#include "image/zlib.h"

#include <string.h>

enum {
    FILTER_UP = 2,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    CHUNK_FRAME = 12, /* length and type before the data, a checksum after it */
    LARGEST_CHUNK = 1 << 18
};

static const uint8_t *image_row(const r3d_memory_image *image, uint32_t y) {
    return (const uint8_t *)image->pixels + (ptrdiff_t)y * image->stride;
}

static bool is_opaque(const r3d_memory_image *image) {
    uint8_t alphas = 255;
    for (uint32_t y = 0; y < image->height && image->format != R3D_RGB565 && alphas == 255; y++) {
        const uint8_t *row = image_row(image, y);
        for (size_t x = 0; x < image->width; x++)
            alphas &= row[4 * x + 3];
    }
    return alphas == 255;
}

static void expand_565(const uint8_t *in, size_t width, uint8_t *out) {
    for (size_t x = 0; x < width; x++) {
        uint16_t word;
        memcpy(&word, in + 2 * x, sizeof word);
        out[3 * x] = (uint8_t)(((word >> 11) * 255 + 15) / 31);
        out[3 * x + 1] = (uint8_t)(((word >> 5 & 63) * 255 + 31) / 63);
        out[3 * x + 2] = (uint8_t)(((word & 31) * 255 + 15) / 31);
    }
}

static void swap_red_and_blue(uint8_t *row, size_t width, size_t channels) {
    for (size_t at = 0; at < width * channels; at += channels) {
        const uint8_t blue = row[at];
        row[at] = row[at + 2];
        row[at + 2] = blue;
    }
}

static void divide_by_alpha(uint8_t *row, size_t width) {
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        const uint32_t alpha = pixel[3];
        for (int i = 0; i < 3 && alpha > 0 && alpha < 255; i++)
            pixel[i] = r3d_unpremultiply(pixel[i], alpha);
    }
}

/* Gives a row as PNG has it. `out` has a byte to spare, so that pixels can be copied whole. */
static void convert_row(const r3d_memory_image *image, uint32_t y, size_t channels, uint8_t *out) {
    const uint8_t *in = image_row(image, y);
    const size_t width = image->width;
    if (image->format == R3D_RGB565) {
        expand_565(in, width, out);
        return;
    }
    for (size_t x = 0; x < width; x++)
        memcpy(out + channels * x, in + 4 * x, 4);
    if (image->format == R3D_BGRA8)
        swap_red_and_blue(out, width, channels);
    if (image->premultiplied && channels == 4)
        divide_by_alpha(out, width);
}

static void subtract_row(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *out) {
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
}

/* Every row is stored as its difference from the one above: on drawn pictures, trying all five
 * filters saves too little for the time that it takes. */
bool r3d_png_encode(r3d_png *png, r3d_arena *arena, const r3d_memory_image *image) {
    *png = (r3d_png){
        .width = image->width, .height = image->height, .channels = is_opaque(image) ? 3 : 4};
    const size_t size = (size_t)image->width * png->channels, line = size + 1;
    uint8_t *rows = r3d_arena_zeroed(arena, 2, line);
    uint8_t *filtered = r3d_arena_alloc(arena, image->height, line);
    png->chunk = r3d_arena_alloc(arena, 1, CHUNK_FRAME + LARGEST_CHUNK);
    if (!rows || !filtered || !png->chunk)
        return false;
    for (uint32_t y = 0; y < image->height; y++) {
        uint8_t *row = rows + y % 2 * line, *out = filtered + y * line;
        convert_row(image, y, png->channels, row);
        out[0] = FILTER_UP;
        subtract_row(row, rows + (y + 1) % 2 * line, size, out + 1);
    }
    png->packed = r3d_zlib_compress(arena, filtered, image->height * line, &png->packed_size);
    return png->packed != NULL;
}

static void put_u32(uint8_t *out, size_t value) {
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static bool write_chunk(const r3d_png *png, const char type[4], const void *data, size_t size,
                        r3d_write_function write, void *user) {
    put_u32(png->chunk, size);
    memcpy(png->chunk + 4, type, 4);
    memcpy(png->chunk + 8, data, size);
    put_u32(png->chunk + 8 + size, r3d_zlib_crc(png->chunk + 4, 4 + size));
    return write(user, png->chunk, CHUNK_FRAME + size);
}

bool r3d_png_write(const r3d_png *png, r3d_write_function write, void *user) {
    uint8_t header[13] = {[8] = 8, [9] = png->channels == 4 ? COLOR_RGBA : COLOR_RGB};
    put_u32(header, png->width);
    put_u32(header + 4, png->height);
    bool good = write(user, "\x89PNG\r\n\x1A\n", 8) &&
                write_chunk(png, "IHDR", header, sizeof header, write, user);
    for (size_t done = 0; good && done < png->packed_size; done += LARGEST_CHUNK) {
        const size_t left = png->packed_size - done;
        good = write_chunk(png, "IDAT", png->packed + done,
                           left < LARGEST_CHUNK ? left : LARGEST_CHUNK, write, user);
    }
    return good && write_chunk(png, "IEND", "", 0, write, user);
}
