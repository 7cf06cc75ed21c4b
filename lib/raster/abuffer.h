/* An A-buffer (Carpenter, 1984) for one scissor of a tile: it keeps all the translucent fragments
 * there, so that each sample can blend its own in depth order. */
#ifndef R3D_RASTER_ABUFFER_H
#define R3D_RASTER_ABUFFER_H

#include "base/simd.h"

/* The rows of a layer, while a vector of pixels is resolved. */
enum { ABUFFER_LAYER_ROWS = 6 };

typedef struct r3d_abuffer {
    uint32_t count, capacity; /* fragments; the first stands for none */
    uint32_t most_layers;     /* in one pixel */
    bool overflowed;
    /* A quad per fragment: its depth at the pixel's centre; then the bits of the depth's steps, of
     * its colour, and of its samples under its address, which resolving turns into a link. */
    float *fragments;
    uint32_t *layers; /* `most_layers` times ABUFFER_LAYER_ROWS of the widest vectors */
} r3d_abuffer;

/* A vector of fragments, each anywhere in the tile. */
typedef struct v_layer {
    vi address, samples, color; /* a bit for each sample that it shows in; premultiplied */
    vf3 depth;                  /* at the pixel's centre, and its steps in x and y */
} v_layer;

static inline void r3d_abuffer_clear(r3d_abuffer *buffer) {
    buffer->count = 1;
    buffer->overflowed = false;
}

/* Both in one word, each to a 500th, which is well within the depth tolerance. */
INLINE vi pack_steps(vf dx, vf dy) {
    const vi half = vi_set(0x8000);
    return vi_or(vi_and(vi_add(vi_of_bits(dx), half), vi_set(-0x10000)),
                 vi_shr(vi_add(vi_of_bits(dy), half), 16));
}

INLINE vf3 unpack_plane(vf depth, vi steps) {
    return (vf3){depth, vf_of_bits(vi_and(steps, vi_set(-0x10000))), vf_of_bits(vi_shl(steps, 16))};
}

INLINE vf4 pack_layer(v_layer layer) {
    return (vf4){layer.depth.x, vf_of_bits(pack_steps(layer.depth.y, layer.depth.z)),
                 vf_of_bits(layer.color),
                 vf_of_bits(vi_or(vi_shl(layer.address, 4), vi_low_bits(layer.samples, 4)))};
}

/* Returns where the quads of this many more go, up to the end of a vector; or NULL if it is full.
 * Of coplanar fragments, the later is on top. */
static inline float *r3d_abuffer_extend(r3d_abuffer *buffer, uint32_t count) {
    buffer->overflowed |= buffer->count + count + MAX_LANES > buffer->capacity;
    if (buffer->overflowed)
        return NULL;
    buffer->count += count;
    return buffer->fragments + 4 * (size_t)(buffer->count - count);
}

/* Adds these lanes, but for those that are clear. */
INLINE void abuffer_add(r3d_abuffer *buffer, uint32_t lanes, v_layer layer) {
    lanes &= ~vm_bits(vi_eq(layer.color, vi_set(0)));
    float *const quads = r3d_abuffer_extend(buffer, count_lanes(lanes));
    const vf4 all = pack_layer(layer);
    if (quads)
        vf4_store_quads(quads, (vf4){vf_compress(all.x, lanes), vf_compress(all.y, lanes),
                                     vf_compress(all.z, lanes), vf_compress(all.w, lanes)});
}

#endif
