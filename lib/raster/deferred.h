/* Deferred shading: from the visibility buffer to colours. */
#ifndef R3D_RASTER_DEFERRED_H
#define R3D_RASTER_DEFERRED_H

#include "raster/tile.h"

/* Shades what has been recorded, and frees the records and buckets. */
void R3D_KERNEL(r3d_shade_records)(r3d_tile *tile);

#endif
