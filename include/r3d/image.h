/* Pictures in memory, and decoders for the image formats that r3d does not read by itself. An app
 * hands those to a load in r3d_load_options.decoders, and links only the ones that it names. */
#ifndef R3D_IMAGE_H
#define R3D_IMAGE_H

#include "r3d/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum r3d_pixel_format {
    R3D_RGBA8 = 0,     /* bytes R, G, B, A */
    R3D_BGRA8,         /* bytes B, G, R, A: a Windows DIB */
    R3D_RGB565,        /* native 16-bit words, red highest */
    R3D_RGB565_SWAPPED /* the same with their two bytes swapped, as most SPI displays take them */
} r3d_pixel_format;

/* A picture in memory. */
typedef struct r3d_memory_image {
    uint32_t width, height;
    r3d_pixel_format format;
    void *pixels; /* the top row */
    ptrdiff_t stride;
    bool premultiplied;
    /* NULL, or packed rows of each pixel's distance along the line of sight to the
     * nearest opaque surface, in world units, or INFINITY. */
    const float *depth;
    r3d_allocator allocator; /* for encoding the image */
} r3d_memory_image;

typedef struct r3d_bytes {
    const void *data;
    size_t size;
} r3d_bytes;

/* The calls may come on any thread, and on several at once. `file` is a whole, untrusted file,
 * and `error` is never NULL.
 *
 * A failure's message follows the texture's name in a warning, so it reads as "is damaged: it has
 * no header". R3D_ERROR_MEMORY and R3D_ERROR_LIMIT fail the load instead. */
typedef struct r3d_image_decoder {
    /* Whether the file is in this decoder's format, going by its first bytes. */
    bool (*recognizes)(void *user, r3d_bytes file);
    /* Reads only the header. r3d checks the size against its limits before it asks for pixels. */
    r3d_status (*read_size)(void *user, r3d_bytes file, uint32_t *width, uint32_t *height,
                            r3d_error *error);
    /* Fills `pixels`, which is aligned as malloc's blocks are, with `height` packed rows of `width`
     * texels: R, G, B, A bytes, not premultiplied, top row first. */
    r3d_status (*decode)(void *user, r3d_bytes file, uint32_t width, uint32_t height,
                         uint8_t *pixels, r3d_error *error);
    void *user;
} r3d_image_decoder;

/* Reads the first image of a TIFF file with libtiff. Never NULL: in a build without libtiff, each
 * TIFF texture gets a warning that says so. */
const r3d_image_decoder *r3d_tiff_decoder(void);

#ifdef __cplusplus
}
#endif
#endif
