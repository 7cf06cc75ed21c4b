#include "image/png_encoder.h"

#include "image/rows.h"
#include "image/zlib.h"

#include <string.h>

enum {
    FILTER_UP = 2,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    CHUNK_FRAME = 12, /* length and type before the data, a checksum after it */
    LARGEST_CHUNK = 1 << 18
};

static bool is_opaque(const r3d_memory_image *image) {
    uint8_t alphas = 255;
    for (uint32_t y = 0; y < image->height && !r3d_is_565(image->format) && alphas == 255; y++) {
        const uint8_t *row = r3d_pixel_at(image, 0, y);
        for (size_t x = 0; x < image->width; x++)
            alphas &= row[4 * x + 3];
    }
    return alphas == 255;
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
        r3d_row_load(image, y, png->channels, row);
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
