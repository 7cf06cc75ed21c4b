/* An A-buffer (Carpenter, 1984) for one scissor of a tile: it keeps all the translucent fragments
 * there, so that each sample can blend its own in depth order. */
#ifndef R3D_RASTER_ABUFFER_H
#define R3D_RASTER_ABUFFER_H

#include "base/sort.h"

/* A block is 4 by 4 pixels, in a row in memory: one vector or several. */
enum { BLOCK = 16 };

/* What one primitive leaves in one block. */
typedef struct r3d_block_layer {
    uint64_t samples;    /* bit BLOCK * sample + pixel is set where it shows */
    float depth, dx, dy; /* at the block's middle, and the steps per pixel */
    float tolerance;
} r3d_block_layer;

typedef struct r3d_abuffer {
    uint32_t count, capacity;
    bool overflowed;
    /* Each of these has `capacity` items, or that many blocks of them. */
    uint32_t *colors; /* premultiplied */
    r3d_block_layer *fragments;
    r3d_keyed *keys, *spare_keys;
    float *layer_depths; /* one vector of samples while it is sorted */
    uint32_t *layer_colors;
} r3d_abuffer;

/* Adds to the block at `address`, and returns where its BLOCK colours go; or NULL if it is full. */
static inline uint32_t *r3d_abuffer_add(r3d_abuffer *buffer, uint32_t address,
                                        r3d_block_layer fragments) {
    if (buffer->count == buffer->capacity) {
        buffer->overflowed = true;
        return NULL;
    }
    const uint32_t index = buffer->count++;
    const uint32_t depth = r3d_float_key(fragments.depth > 0 ? fragments.depth : 0);
    buffer->fragments[index] = fragments;
    buffer->keys[index] = (r3d_keyed){(uint64_t)(address / BLOCK) << 31 | depth, index};
    return buffer->colors + (size_t)index * BLOCK;
}

static inline uint32_t r3d_abuffer_address(r3d_keyed entry) {
    return (uint32_t)(entry.key >> 31) * BLOCK;
}

#endif
