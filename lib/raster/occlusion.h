/* Occlusion culling: opaque batches go from near to far, and those that are already hidden are
 * skipped before their vertices are even read. */
#ifndef R3D_RASTER_OCCLUSION_H
#define R3D_RASTER_OCCLUSION_H

#include "raster/tile.h"

/* Records these opaque batches of the list, fewer than RANKS. */
void R3D_KERNEL(r3d_record_batches)(r3d_tile *tile, const uint32_t *batches, uint32_t count);
/* Whether the depths so far hide all of the batch that is within the scissor. */
bool R3D_KERNEL(r3d_is_occluded)(const r3d_tile *tile, const r3d_batch *batch);

#endif
