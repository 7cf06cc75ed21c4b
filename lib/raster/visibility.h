/* The visibility buffer: the depth and the id of the nearest opaque triangle at each sample. */
#ifndef R3D_RASTER_VISIBILITY_H
#define R3D_RASTER_VISIBILITY_H

#include "raster/tile.h"

void R3D_KERNEL(r3d_record_batch)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank);

#endif
