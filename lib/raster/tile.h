/* One tile of the picture while a worker draws it. Its buffers never leave the cache. */
#ifndef R3D_RASTER_TILE_H
#define R3D_RASTER_TILE_H

#include "raster/abuffer.h"
#include "scene/margins.h"
#include "raster/rectangle.h"
#include "shade/studio.h"

/* A list, and the picture to draw it in. */
typedef struct r3d_raster_pass {
    const r3d_draw_list *list;
    uint32_t width, height, samples;
    uint32_t background; /* premultiplied, packed as a texel is */
    bool depth_only;     /* the tiles' colours are left undefined */
    r3d_jobs *jobs;
    r3d_simd simd;
    const r3d_ground *ground; /* darkens the background; or NULL */
    bool spares_memory;       /* tiles have room for fewer records and fragments */
} r3d_raster_pass;

enum {
    TILE = 64,
    TILE_PIXELS = TILE * TILE,
    /* From one sample's pixels to the next's. Without the gap, a pixel's place in all the buffers
     * would fall in one set of the cache. */
    SAMPLE_WORDS = TILE_PIXELS + 144,
    /* Pixels are stored in upright strips four wide, so that a vector of any size is a block. */
    STRIP = 4 * TILE,
    BLOCK = 16, /* 4 by 4 pixels */
    /* When either of these runs out, what is visible so far is shaded, and they start again. */
    RECORDS = 4096 - 4,
    FEW_RECORDS = 256 + 4,
    BUCKETS = 64,
    FORWARD_WORDS = 10240
};

/* Primitives are drawn a cell at a time: the one, two or four rows of a strip that a vector holds.
 */
enum { CELL_ROWS = (LANES + 3) / 4, CELL = 4 * CELL_ROWS, STRIPS = TILE / 4 };

/* The planes that interpolate a triangle are a record. An id holds, from the top: the rank of its
 * batch in the list's order, its bucket, and its record. So of two ids the greater was given later.
 * Buckets count from 1: a sample that awaits no shading has none. */
enum { RECORD_BITS = 12, BUCKET_BITS = 7, RANK_SHIFT = RECORD_BITS + BUCKET_BITS, RANKS = 2048 };

/* The part of a tile that is being drawn: pixels from its corner, up to `right` and `bottom`. */
typedef struct r3d_scissor {
    uint32_t left, top, right, bottom;
} r3d_scissor;

/* A kind of triangle that the tile holds, and where it may be. */
typedef struct r3d_bucket {
    const r3d_paint *paint;
    uint32_t attributes;
    r3d_scissor box;
} r3d_bucket;

typedef struct r3d_tile {
    _Alignas(64) const r3d_raster_pass *pass;
    const r3d_draw_list *list;    /* the pass's, as are the samples of a tile that has batches */
    uint32_t x, y, width, height; /* on the target */
    uint32_t samples;
    r3d_scissor scissor;

    /* SAMPLE_WORDS for each sample in turn. */
    float *depths;
    uint32_t *ids, *colors; /* once the faces are shaded, the ids are free for other use */
    /* Where strokes are tested against faces, each of these is three buffers like those; else both
     * are NULL, and strokes go into `depths`. Where a depth is 0, the rest holds anything. */
    float *slopes;  /* of the nearest face: its depth's steps in x and y, and its fineness */
    float *strokes; /* of the stroke that shows: the way to its centre line, and its depth or 0 */

    /* A quad per record for depth, then for each other row of the batch: the value at the tile's
     * corner and its steps in x and y. In perspective the values are times depth, but a normal's
     * length is of no account. The depth's fourth float is its tolerance, and that of the normal's
     * x is 1 if the normal is the same all over. */
    float *planes;
    size_t plane_size;  /* floats, from one row's quads to the next's */
    float *slope_quads; /* a quad per record, of what goes into `slopes` */
    uint32_t record_count, bucket_count;
    r3d_bucket buckets[BUCKETS];
    r3d_abuffer abuffer;
    void *forward_room; /* FORWARD_WORDS, which would be a third of a small thread's stack */
} r3d_tile;

/* The contact shadow, if it may darken the tile whose corner is at this pixel; else NULL. */
static inline const r3d_ground *r3d_ground_in(const r3d_raster_pass *pass, uint32_t x, uint32_t y) {
    const r3d_ground *ground = pass->ground;
    return ground && x < ground->right && x + TILE > ground->left && y < ground->bottom &&
                   y + TILE > ground->top
               ? ground
               : NULL;
}

/* The words of one buffer. */
static inline size_t r3d_buffer_words(uint32_t samples) { return (size_t)samples * SAMPLE_WORDS; }

/* The third buffer of `strokes`. */
static inline float *r3d_stroke_depths(const r3d_tile *tile) {
    return tile->strokes + 2 * r3d_buffer_words(tile->samples);
}

/* Beside R3D_HAS_COLOR: the first of its three quads is the colour itself, and the others are
 * unused. */
enum { R3D_HAS_FACE_COLOR = 1 << R3D_ATTRIBUTE_COUNT };

/* Those that its records have planes for. */
static inline uint32_t r3d_plane_attributes(const r3d_batch *batch) {
    return batch->attributes | (batch->face_colors ? R3D_HAS_COLOR | R3D_HAS_FACE_COLOR : 0);
}

/* Whether the batch goes through the A-buffer. */
static inline bool r3d_is_sorted_here(const r3d_draw_list *list, const r3d_batch *batch) {
    return list->depth_test && batch->paint->alpha == R3D_ALPHA_BLEND;
}

/* The pixels by which the batch may reach past its box. */
static inline uint32_t r3d_batch_reach(const r3d_batch *batch) {
    const float width = batch->paint->width;
    if (batch->kind == R3D_TRIANGLES)
        return 0;
    return (uint32_t)(batch->kind == R3D_POINTS ? width / 2 : r3d_stroke_reach(width)) + 1;
}

static inline uint32_t r3d_within(uint32_t at, uint32_t start, uint32_t low, uint32_t high) {
    return at < start + low ? low : at - start < high ? at - start : high;
}

/* The blocks of the scissor that lie within `reach` of the batch's box. */
static inline r3d_scissor r3d_batch_box(const r3d_tile *tile, const r3d_batch *batch,
                                        uint32_t reach) {
    const r3d_scissor all = tile->scissor;
    return (r3d_scissor){r3d_within(batch->left, tile->x + reach, all.left, all.right) & ~3u,
                         r3d_within(batch->top, tile->y + reach, all.top, all.bottom) & ~3u,
                         (r3d_within(batch->right + reach, tile->x, all.left, all.right) + 3) & ~3u,
                         (r3d_within(batch->bottom + reach, tile->y, all.top, all.bottom) + 3) &
                             ~3u};
}

INLINE uint32_t address_of(uint32_t x, uint32_t y) { return x / 4 * STRIP + y * 4 + x % 4; }
INLINE vi vi_address_of(vi x, vi y) {
    return vi_add(vi_shl(vi_shr(x, 2), 8), vi_add(vi_shl(y, 2), vi_low_bits(x, 2)));
}
INLINE vi vi_column_of(vi address) {
    return vi_or(vi_and(vi_shr(address, 6), vi_set(TILE - 4)), vi_low_bits(address, 2));
}
INLINE vi vi_row_of(vi address) { return vi_low_bits(vi_shr(address, 2), 6); }
_Static_assert(STRIP == 1 << 8 && TILE == 1 << 6, "the shifts above assume these");

/* Where a sample lies in its pixel, in 256ths. */
INLINE int32_t sample_x(uint32_t samples, uint32_t sample) {
    static const int32_t eighths[4] = R3D_SAMPLES_X;
    return samples == 1 ? 128 : 32 * eighths[sample % 4];
}
INLINE int32_t sample_y(uint32_t samples, uint32_t sample) {
    static const int32_t eighths[4] = R3D_SAMPLES_Y;
    return samples == 1 ? 128 : 32 * eighths[sample % 4];
}
INLINE float in_pixels(int32_t offset) { return (float)offset / 256; }

/* A plane is a value, and its steps in x and y. */
INLINE vf value_at(vf3 plane, vf x, vf y) {
    return vf_mad(plane.z, y, vf_mad(plane.y, x, plane.x));
}

/* From a pixel's centre to one of its four samples. */
INLINE vf step_to_sample(vf3 plane, uint32_t sample) {
    return vf_add(vf_scale(plane.y, in_pixels(sample_x(4, sample) - 128)),
                  vf_scale(plane.z, in_pixels(sample_y(4, sample) - 128)));
}

/* In the pixels whose centres are at x and y. */
INLINE vf value_at_sample(vf3 plane, vf x, vf y, uint32_t samples, uint32_t sample) {
    const vf value = value_at(plane, x, y);
    return samples == 1 ? value : vf_add(value, step_to_sample(plane, sample));
}

INLINE vf3 vf3_of_quad(const float *quad) { return vf3_set(quad[0], quad[1], quad[2]); }

/* For a tile's `slopes` and `strokes`. */
INLINE vf3 load_three(const r3d_tile *tile, const float *buffers) {
    return vf3_load(buffers, r3d_buffer_words(tile->samples));
}

INLINE void store_three(const r3d_tile *tile, float *buffers, vm where, vf3 v) {
    vf3_store(buffers, r3d_buffer_words(tile->samples),
              vf3_select(where, v, load_three(tile, buffers)));
}

/* The depth of what is nearest in a finished tile's pixels from x on in a row, or 0. */
INLINE vf nearest_in_row(const r3d_tile *tile, uint32_t x, uint32_t y) {
    vf nearest = vf_set(0);
    for (size_t at = address_of(x, y); at < (size_t)tile->samples * SAMPLE_WORDS;
         at += SAMPLE_WORDS) {
        const vf face = vf_of_bits(vi_load_fours((const void *)(tile->depths + at), STRIP));
        const vf stroke =
            tile->strokes
                ? vf_of_bits(vi_load_fours((const void *)(r3d_stroke_depths(tile) + at), STRIP))
                : face;
        nearest = vf_max(vf_select(vf_lt(vf_set(0), stroke), stroke, face), nearest);
    }
    return nearest;
}

/* The depth below which a face hides a stroke's centre line: see r3d_line_leeway. */
INLINE vf depth_at_center(const r3d_tile *tile, vf depth, vf3 slope, vf3 to_center, vf reach) {
    const vf steep = vf_add(vf_abs(slope.x), vf_abs(slope.y));
    const vf leeway = line_leeway(steep, depth_per_pixel(&tile->list->view, depth), reach, slope.z);
    return vf_sub(value_at((vf3){depth, slope.x, slope.y}, to_center.x, to_center.y),
                  vf_add(leeway, depth_tolerance(steep, depth, vf_set(INFINITY))));
}

/* The centres of a block's pixels, and where each block starts. */
typedef struct r3d_tile_places {
    _Alignas(64) float x[BLOCK], y[BLOCK], fours[TILE / 4];
} r3d_tile_places;
extern const r3d_tile_places r3d_places;

/* The centres of the vector of pixels at this address, from the tile's corner. */
INLINE vf3 centers_at(uint32_t address) {
    const uint32_t part = LANES == BLOCK ? 0 : address % BLOCK;
    return (vf3){
        vf_add(vf_set(r3d_places.fours[address / STRIP]), vf_load(r3d_places.x + part)),
        vf_add(vf_set(r3d_places.fours[address % STRIP / BLOCK]), vf_load(r3d_places.y + part)),
        vf_set(0)};
}

#endif
