/* The rows of a picture, in each r3d_pixel_format. */
#ifndef R3D_IMAGE_ROWS_H
#define R3D_IMAGE_ROWS_H

#include "r3d/image.h"

static inline bool r3d_is_565(r3d_pixel_format format) { return format >= R3D_RGB565; }

static inline uint32_t r3d_pixel_size(r3d_pixel_format format) {
    return r3d_is_565(format) ? 2 : 4;
}

static inline uint8_t *r3d_pixel_at(const r3d_memory_image *image, uint32_t x, uint32_t y) {
    return (uint8_t *)image->pixels + (ptrdiff_t)y * image->stride +
           (size_t)x * r3d_pixel_size(image->format);
}

/* Stores a row of premultiplied colours, which are packed as texels are, in an RGBA or BGRA image.
 */
void r3d_row_store(const r3d_memory_image *image, uint32_t y, const uint32_t *colors);

/* Reads a row as R, G, B and, with 4 channels, A bytes that are not premultiplied. `out` has a byte
 * to spare. */
void r3d_row_load(const r3d_memory_image *image, uint32_t y, size_t channels, uint8_t *out);

#endif
