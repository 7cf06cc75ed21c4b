/* Textures that live on another object's heap. */
#ifndef R3D_IMAGE_TEXTURE_H
#define R3D_IMAGE_TEXTURE_H

#include "base/heap.h"
#include "r3d/backend.h"

typedef struct r3d_pixels {
    uint32_t width, height; /* 1 to R3D_MAX_TEXTURE_SIZE */
    uint32_t channels;      /* 3 for R, G, B; 4 with alpha, not premultiplied */
    uint8_t *bytes;         /* packed rows, the top one first */
    bool holds_light;       /* its texture is a physical material's colour: see r3d_make_mips */
} r3d_pixels;

/* Grows the pixels' own block of `heap` into a texture, for r3d_heap_free, and sets `bytes` to
 * NULL. If memory runs out, it returns NULL and leaves them as they were. */
r3d_texture *r3d_texture_adopt(r3d_heap *heap, r3d_pixels *pixels);

#endif
