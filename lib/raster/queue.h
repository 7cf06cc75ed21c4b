/* The fragments of one batch that pass an early depth test. They are packed into whole vectors
 * before they are shaded, since few triangles fill the cells that they touch. */
#ifndef R3D_RASTER_QUEUE_H
#define R3D_RASTER_QUEUE_H

#include "raster/tile.h"

/* A fragment is a word. Above its address are its record, the samples that it shows in, and those
 * that its triangle covers. */
enum { RECORD_SHIFT = 12, SHOWN_SHIFT = 20, COVERED_SHIFT = 24 };

/* Fragments are shaded at the end of a batch, or of a triangle once this many wait. Neither depends
 * on the width of a vector, and so nor does what the early depth test sees. */
enum { ENOUGH_FRAGMENTS = 2048 };

/* A place in the queue of fragments, and that of its cell. */
typedef struct queue_place {
    uint32_t *fragment;
    uint16_t *lanes;
} queue_place;

typedef struct fragment_queue {
    _Alignas(64) uint32_t fragments[ENOUGH_FRAGMENTS + TILE_PIXELS + MAX_LANES];
    /* For each cell that has fragments, a bit for each lane that does. */
    uint16_t lanes[ENOUGH_FRAGMENTS + TILE_PIXELS / LANES + 1];
    queue_place end;
    r3d_tile *tile;
    const r3d_batch *batch;
    uint32_t first_id;
} fragment_queue;

INLINE queue_place start_of(fragment_queue *queue) {
    return (queue_place){queue->fragments, queue->lanes};
}

INLINE bool has_enough(const fragment_queue *queue, queue_place end) {
    return end.fragment >= queue->fragments + ENOUGH_FRAGMENTS;
}

/* Shades the fragments into the tile or its A-buffer, and empties the queue. */
void R3D_KERNEL(r3d_shade_queue)(fragment_queue *queue);

#endif
