/* Kernel: each pixel's fragments are linked in a list. A vector of pixels then goes down its lists
 * together, and a sorting network puts every lane in order at once. */
#include "raster/resolve.h"

#include "shade/color.h"

/* One fragment of each of a vector of pixels. Where a list has ended, it is the first, which is
 * clear. */
typedef struct pixel_layer {
    /* For one sample: the bits of the depth, which compare as positive floats do, and the quad. */
    uint32_t key[LANES], quad[LANES];
    /* For all four, in the order of the lists. */
    uint32_t listed[LANES], samples[LANES], steps[LANES];
    float depth[LANES];
} pixel_layer;

_Static_assert(sizeof(pixel_layer) == 4 * LANES * ABUFFER_LAYER_ROWS, "the buffer has room for it");

/* Leaves each pixel's last fragment in `heads`. Links are in floats. */
static void link_fragments(const r3d_abuffer *buffer, uint32_t *heads) {
    float *const fragments = buffer->fragments;
    vi_fill(heads, TILE_PIXELS, 0);
    memcpy(fragments, (float[]){INFINITY, 0, 0, 0}, 4 * sizeof *fragments);
    for (uint32_t quad = 4, end = 4 * buffer->count; quad < end; quad += 4) {
        uint32_t place;
        memcpy(&place, fragments + quad + 3, sizeof place);
        const uint32_t link = heads[place >> 4] << 4 | (place & 15);
        memcpy(fragments + quad + 3, &link, sizeof link);
        heads[place >> 4] = quad;
    }
}

INLINE vi key_of(vf depth) { return vi_of_bits(vf_max(depth, vf_set(0))); }

/* Returns how many layers the lists make, or 0 if there is no room for them. */
INLINE uint32_t read_lists(const r3d_abuffer *buffer, vi next, pixel_layer *layers,
                           uint32_t samples) {
    for (pixel_layer *layer = layers; layer < layers + buffer->most_layers;) {
        uint32_t *const quads = samples == 1 ? layer->quad : layer->listed;
        vi_store(quads, next);
        const vf4 fragment = vf4_gather_quads(buffer->fragments, quads);
        if (samples == 1) {
            vi_store(layer->key, key_of(fragment.x));
        } else {
            vf_store(layer->depth, fragment.x);
            vi_store(layer->steps, vi_of_bits(fragment.y));
            vi_store(layer->samples, vi_of_bits(fragment.w));
        }
        layer++;
        next = vi_shr(vi_of_bits(fragment.w), 4);
        if (!vm_bits(vi_lt(vi_set(0), next)))
            return (uint32_t)(layer - layers);
    }
    return 0;
}

INLINE void choose_sample(pixel_layer *layers, uint32_t count, uint32_t sample) {
    for (pixel_layer *layer = layers; layer < layers + count; layer++) {
        const vm absent = vi_eq(vi_and(vi_load(layer->samples), vi_set(1 << sample)), vi_set(0));
        const vf3 plane = unpack_plane(vf_load(layer->depth), vi_load(layer->steps));
        const vf depth = vf_add(plane.x, step_to_sample(plane, sample));
        vi_store(layer->key, key_of(vf_select(absent, vf_set(INFINITY), depth)));
        vi_store(layer->quad, vi_select(absent, vi_set(0), vi_load(layer->listed)));
    }
}

/* The farther goes first, or at one depth the earlier. */
INLINE void put_in_order(pixel_layer *a, pixel_layer *b) {
    const vi a_key = vi_load(a->key), b_key = vi_load(b->key);
    const vi a_quad = vi_load(a->quad), b_quad = vi_load(b->quad);
    const vm swaps = vi_lt(vi_add(b_key, vi_sar(vi_sub(b_quad, a_quad), 31)), a_key);
    vi_store(a->key, vi_min(a_key, b_key));
    vi_store(b->key, vi_max(a_key, b_key));
    vi_store(a->quad, vi_select(swaps, b_quad, a_quad));
    vi_store(b->quad, vi_select(swaps, a_quad, b_quad));
}

/* Batcher's merge exchange: algorithm 5.2.2M of Knuth's The Art of Computer Programming. */
static void sort_layers(pixel_layer *layers, uint32_t count) {
    uint32_t half = 1;
    while (2 * half < count)
        half *= 2;
    for (uint32_t p = half; p; p /= 2)
        for (uint32_t q = half, r = 0, d = p; d; d = q - p, q /= 2, r = p)
            for (uint32_t i = r; i + d < count; i = (((i | p) + 1) & ~p) | r)
                put_in_order(&layers[i], &layers[i + d]);
}

/* A layer in depth order, as the next is compared with it. */
typedef struct v_surface {
    vf depth;
    vi steps, quad;
} v_surface;

/* Rounding must not decide between coplanar fragments, so they get the very same key. Nor must the
 * list's order decide between others that tie, so their steps do. Returns the lanes that are then
 * out of order. */
INLINE uint32_t weld(v_surface *own, v_surface below, uint32_t *key) {
    const vf3 plane = unpack_plane(own->depth, own->steps),
              other = unpack_plane(below.depth, below.steps);
    const vf tolerance = vf_scale(
        depth_tolerance(vf_add(vf_abs(plane.y), vf_abs(plane.z)), plane.x, vf_set(INFINITY)), 2);
    const vm is_near = vf_lt(vf_sub(plane.x, other.x), tolerance);
    if (!vm_bits(is_near))
        return 0;
    const vf tilt = vf_add(vf_abs(vf_sub(plane.y, other.y)), vf_abs(vf_sub(plane.z, other.z)));
    const vm coplanar = vm_and(is_near, vf_le(tilt, vf_scale(tolerance, 2)));
    const vm sinks = vm_but(
        vm_and(vm_and(is_near, vf_le(plane.x, other.x)), vi_lt(own->steps, below.steps)), coplanar);
    own->depth = vf_select(coplanar, below.depth, own->depth);
    own->steps = vi_select(coplanar, below.steps, own->steps);
    vi_store(key, vi_sub(vi_of_bits(own->depth), vi_select(sinks, vi_set(1), vi_set(0))));
    return vm_bits(vm_or(sinks, vm_and(coplanar, vi_lt(own->quad, below.quad))));
}

/* Blends the layers over `color`. With `welds`, returns whether they need sorting again. */
INLINE bool blend_layers(const float *fragments, pixel_layer *layers, uint32_t count, bool welds,
                         vi *color) {
    v_surface below = {vf_set(-INFINITY), vi_set(0), vi_set(0)};
    uint32_t disordered = 0;
    for (pixel_layer *layer = layers; layer < layers + count; layer++) {
        const vf4 fragment = vf4_gather_quads(fragments, layer->quad);
        *color = over(vi_of_bits(fragment.z), *color);
        v_surface own = {vf_of_bits(vi_load(layer->key)), vi_of_bits(fragment.y),
                         vi_load(layer->quad)};
        disordered |= welds ? weld(&own, below, layer->key) : 0;
        below = own;
    }
    return disordered != 0;
}

static void resolve_sample(const float *fragments, pixel_layer *layers, uint32_t count,
                           uint32_t *out) {
    for (bool welds = true;; welds = false) {
        vi color = vi_load(out);
        if (count > 1)
            sort_layers(layers, count);
        if (!blend_layers(fragments, layers, count, welds, &color)) {
            vi_store(out, color);
            return;
        }
    }
}

bool R3D_KERNEL(r3d_resolve_abuffer)(const r3d_tile *tile) {
    const r3d_abuffer *buffer = &tile->abuffer;
    pixel_layer *const layers = (void *)buffer->layers;
    const r3d_scissor scissor = tile->scissor;
    link_fragments(buffer, tile->ids);
    for (uint32_t x = scissor.left; x < scissor.right; x += 4) {
        for (uint32_t at = address_of(x, scissor.top); at < address_of(x, scissor.bottom);
             at += LANES) {
            const vi heads = vi_load(tile->ids + at);
            if (!vm_bits(vi_lt(vi_set(0), heads)))
                continue;
            const uint32_t count = tile->samples == 1 ? read_lists(buffer, heads, layers, 1)
                                                      : read_lists(buffer, heads, layers, 4);
            if (!count)
                return false;
            for (uint32_t s = 0; s < tile->samples; s++) {
                if (tile->samples > 1)
                    choose_sample(layers, count, s);
                resolve_sample(buffer->fragments, layers, count,
                               tile->colors + (size_t)s * SAMPLE_WORDS + at);
            }
        }
    }
    return true;
}
