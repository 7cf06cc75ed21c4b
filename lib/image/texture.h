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
    float
        least_size; /* its texture may lack the levels above one this wide and high; 0 keeps all */
} r3d_pixels;

/* How many levels that is. */
uint32_t r3d_spare_levels(const r3d_pixels *pixels);

/* Packs pixels into texels, without premultiplying them, and returns whether all are opaque. */
bool r3d_pack_texels(uint32_t *texels, const uint8_t *bytes, size_t count, size_t channels);

/* Grows the pixels' own block of `heap` into a texture, for r3d_heap_free, and sets `bytes` to
 * NULL. If memory runs out, it returns NULL, and any `bytes` are still the caller's. */
r3d_texture *r3d_texture_adopt(r3d_heap *heap, r3d_pixels *pixels);

#endif
