/* Encodes a picture as an 8-bit PNG, with alpha only if it needs it. */
#ifndef R3D_IMAGE_PNG_ENCODER_H
#define R3D_IMAGE_PNG_ENCODER_H

#include "base/arena.h"
#include "r3d/image.h"

typedef bool (*r3d_write_function)(void *user, const void *bytes, size_t size);

typedef struct r3d_png {
    uint32_t width, height, channels;
    uint8_t *packed;
    size_t packed_size;
    uint8_t *chunk; /* room for one, with its frame */
} r3d_png;

/* Returns false if memory ran out. */
bool r3d_png_encode(r3d_png *png, r3d_arena *arena, const r3d_memory_image *image);
bool r3d_png_write(const r3d_png *png, r3d_write_function write, void *user);

#endif
