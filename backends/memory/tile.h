/* One tile of the picture while a worker draws it. Its buffers never leave the cache.
 *
 * Opaque batches go near to far (occlusion.c), and only record, for each sample, the depth and
 * which triangle is nearest (visibility.c). Then each pixel is shaded once (opaque.c, shade.c).
 * Other triangles (forward.c), and lines and points (strokes.c), are shaded as they come. What is
 * translucent waits in an A-buffer to be blended in depth order (resolve.c). Last, the samples are
 * averaged and written out (tile.c). */
#ifndef R3D_MEMORY_TILE_H
#define R3D_MEMORY_TILE_H

#include "abuffer.h"
#include "base/cpu.h"
#include "canvas.h"

enum {
    TILE = 64,
    TILE_PIXELS = TILE * TILE,
    /* Pixels are stored in upright strips four wide, so that a vector of any size is a block. */
    STRIP = 4 * TILE,
    /* When either of these runs out, what is visible so far is shaded, and they start again. */
    RECORDS = 4096 - 4,
    SLOTS = 64,
    SPAN = 128
};

/* The planes that interpolate a triangle are a record. An id holds, from the top: the rank of its
 * batch in the list's order, its slot, and its record. So of two ids the greater was given later.
 * Slots count from 1: a sample that awaits no shading has none. */
enum {
    RECORD_BITS = 12,
    SLOT_BITS = 7,
    RANK_SHIFT = RECORD_BITS + SLOT_BITS,

    RANKS = 2048
};

/* A kind of triangle that the tile holds, and the tile's columns that it may be in. */
typedef struct r3d_slot {
    const r3d_paint *paint;
    uint32_t attributes;
    uint32_t left, right;
} r3d_slot;

/* How many records a vector of fragments may hold. The fewer, the cheaper their planes are to
 * fetch. */
typedef enum r3d_variety {
    R3D_ONE_RECORD,
    R3D_TWO_RECORDS,
    R3D_MANY_RECORDS,
    R3D_VARIETIES
} r3d_variety;

/* Fragments of one slot, on their way through shading. */
typedef struct r3d_span {
    _Alignas(64) uint32_t records[SPAN]; /* times 4: where their quads start */
    float x[SPAN], y[SPAN];              /* from the tile's corner */
    uint32_t colors[SPAN];               /* premultiplied */
    uint32_t count;                      /* whole vectors */
    r3d_variety variety;
    uint32_t seconds[SPAN]; /* for R3D_TWO_RECORDS: at each vector's start, the one that is not its
                               first lane's */
} r3d_span;

/* The part of a tile that is being drawn: pixels from its corner, up to `right` and `bottom`. */
typedef struct r3d_window {
    uint32_t left, top, right, bottom;
} r3d_window;

typedef struct r3d_tile {
    _Alignas(64) const r3d_canvas *canvas;
    const r3d_draw_list *list;
    uint32_t x, y, width, height; /* on the target */
    uint32_t samples;
    r3d_window window;

    /* TILE_PIXELS for each sample in turn. */
    float *depths;
    uint32_t *ids, *colors;
    /* Where strokes are tested against faces, each of these is three buffers like those; else both
     * are NULL, and strokes go into `depths`. Where a depth is 0, the rest holds anything. */
    float *slopes;  /* of the nearest face: its depth's steps in x and y, and its fineness */
    float *strokes; /* of the stroke that shows: the way to its centre line, and its depth or 0 */

    /* RECORDS quads for depth, then for each other row of the batch: the value at the tile's corner
     * and its steps in x and y. In perspective the values are times depth. */
    float *planes;
    float *slope_quads; /* RECORDS of what goes into `slopes` */
    uint32_t record_count, slot_count;
    r3d_slot slots[SLOTS];
    r3d_abuffer abuffer;
} r3d_tile;

/* The floats from one buffer of `slopes` or `strokes` to the next. Without the gap, a sample's
 * place in all of them would fall in one set of the cache. */
static inline size_t r3d_spaced_buffer(uint32_t samples) {
    return (size_t)samples * TILE_PIXELS + 64;
}

/* The third buffer of `strokes`. */
static inline float *r3d_stroke_depths(const r3d_tile *tile) {
    return tile->strokes + 2 * r3d_spaced_buffer(tile->samples);
}

/* Whether the batch goes through the A-buffer. */
static inline bool r3d_is_sorted_here(const r3d_draw_list *list, const r3d_batch *batch) {
    return list->depth_test && batch->paint->alpha == R3D_ALPHA_BLEND;
}

/* The pixels by which the batch may reach past its box. */
static inline uint32_t r3d_batch_reach(const r3d_batch *batch) {
    return batch->kind == R3D_TRIANGLES ? 0 : (uint32_t)(batch->paint->width * 0.7072f) + 1;
}

/* The tile's work: these batches of the list. With none, it is a run of tiles to clear. Returns
 * false, and writes nothing, if one block has more layers than the A-buffer holds. */
typedef bool r3d_tile_kernel(r3d_tile *tile, const uint32_t *batches, uint32_t count);
r3d_tile_kernel R3D_KERNEL_NAMES(r3d_draw_tile);

#endif
