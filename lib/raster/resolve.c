/* Kernel: a block's fragments are first sorted by their depth at its middle. That is nearly each
 * sample's order too, so an insertion sort finishes it in about one step for each. */
#include "raster/resolve.h"

#include "shade/color.h"

enum { NEIGHBOURS = 4 };

INLINE vm vm_of_bits(uint32_t bits) {
    static const uint32_t own[MAX_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                            256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return vi_lt(vi_set(0), vi_and(vi_set((int32_t)bits), vi_load(own)));
}

static bool are_coplanar(const r3d_block_layer *a, const r3d_block_layer *b) {
    const float tolerance = a->tolerance + b->tolerance;
    return fabsf(a->depth - b->depth) <= tolerance &&
           fabsf(a->dx - b->dx) + fabsf(a->dy - b->dy) <= 2 * tolerance;
}

/* Rounding must not decide between coplanar faces. So they get the very same plane, and go in the
 * list's order, which a tie then keeps. */
static void weld_planes(r3d_block_layer *fragments, r3d_keyed *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        r3d_keyed entry = keys[i];
        r3d_block_layer *own = &fragments[entry.value];
        for (uint32_t k = i; k-- > 0 && k + NEIGHBOURS >= i;) {
            const r3d_block_layer *other = &fragments[keys[k].value];
            if (!are_coplanar(own, other))
                continue;
            *own = (r3d_block_layer){own->samples, other->depth, other->dx, other->dy,
                                     other->tolerance};
            entry.key = keys[k].key;
            uint32_t to = i;
            for (; to > 0 && (keys[to - 1].key > entry.key ||
                              (keys[to - 1].key == entry.key && keys[to - 1].value > entry.value));
                 to--)
                keys[to] = keys[to - 1];
            keys[to] = entry;
            break;
        }
    }
}

/* Adds a layer to `count` that are in order, and lets each lane of it sink to its place. */
INLINE void insert_layer(const r3d_abuffer *buffer, size_t count, vf depth, vi color) {
    float *const depths = buffer->layer_depths;
    uint32_t *const colors = buffer->layer_colors;
    size_t at = count * LANES;
    for (; at > 0; at -= LANES) {
        const vf below = vf_load(depths + at - LANES);
        const vm sinks = vf_lt(depth, below);
        if (!vm_bits(sinks))
            break;
        const vi below_color = vi_load(colors + at - LANES);
        vf_store(depths + at, vf_select(sinks, below, depth));
        vi_store(colors + at, vi_select(sinks, below_color, color));
        depth = vf_select(sinks, depth, below);
        color = vi_select(sinks, color, below_color);
    }
    vf_store(depths + at, depth);
    vi_store(colors + at, color);
}

/* One sample of the block's pixels from `part` on. */
static void resolve_vector(const r3d_tile *tile, const r3d_keyed *keys, uint32_t count,
                           uint32_t sample, uint32_t part) {
    const r3d_abuffer *buffer = &tile->abuffer;
    const vf3 center = centers_at(part);
    const vf x = vf_add(center.x, vf_set(in_pixels(sample_x(tile->samples, sample)) - 2.5f));
    const vf y = vf_add(center.y, vf_set(in_pixels(sample_y(tile->samples, sample)) - 2.5f));
    vf nearest = vf_set(-INFINITY);
    size_t layers = 0;
    for (uint32_t i = 0; i < count; i++) {
        const r3d_block_layer *next = &buffer->fragments[keys[i].value];
        const uint32_t bits = (uint32_t)(next->samples >> (BLOCK * sample + part)) & ALL_LANES;
        if (!bits)
            continue;
        /* A lane that it does not cover gets a clear layer on top, which changes nothing. */
        const vm covered = vm_of_bits(bits);
        const vf depth =
            vf_select(covered, value_at(vf3_set(next->depth, next->dx, next->dy), x, y), nearest);
        const vi color = vi_load(buffer->colors + (size_t)keys[i].value * BLOCK + part);
        insert_layer(buffer, layers++, depth, vi_select(covered, color, vi_set(0)));
        nearest = vf_max(depth, nearest);
    }
    uint32_t *const out =
        tile->colors + (size_t)sample * TILE_PIXELS + r3d_abuffer_address(keys[0]) + part;
    vi color = vi_load(out);
    for (size_t i = 0; i < layers; i++)
        color = over(vi_load(buffer->layer_colors + i * LANES), color);
    vi_store(out, color);
}

void R3D_KERNEL(r3d_resolve_abuffer)(const r3d_tile *tile) {
    const r3d_abuffer *buffer = &tile->abuffer;
    r3d_keyed *keys = r3d_sort_with(buffer->keys, buffer->spare_keys, buffer->count);
    for (uint32_t first = 0, end = 0; first < buffer->count; first = end) {
        while (end < buffer->count &&
               r3d_abuffer_address(keys[end]) == r3d_abuffer_address(keys[first]))
            end++;
        weld_planes(buffer->fragments, keys + first, end - first);
        for (uint32_t s = 0; s < tile->samples; s++)
            for (uint32_t part = 0; part < BLOCK; part += LANES)
                resolve_vector(tile, keys + first, end - first, s, part);
    }
}
