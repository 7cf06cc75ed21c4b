/* Occlusion culling: opaque batches go from near to far, and those that are already hidden are
 * skipped before their vertices are even read. */
#ifndef R3D_RASTER_OCCLUSION_H
#define R3D_RASTER_OCCLUSION_H

#include "raster/tile.h"

/* `rank` is the batch's place in the list's order, from 1. */
typedef void r3d_batch_drawer(r3d_tile *tile, const r3d_batch *batch, uint32_t rank);

/* Hands `draw` those of these opaque batches, fewer than RANKS, that may show. */
void R3D_KERNEL(r3d_draw_near_first)(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                                     r3d_batch_drawer *draw);
/* The same for any batches, in their order, until the A-buffer overflows. */
void R3D_KERNEL(r3d_draw_in_order)(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                                   r3d_batch_drawer *draw);
/* Whether the depths so far hide all of the batch that is within the scissor. */
bool R3D_KERNEL(r3d_is_occluded)(const r3d_tile *tile, const r3d_batch *batch);

#endif
