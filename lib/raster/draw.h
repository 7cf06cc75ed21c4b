/* The order in which a tile is drawn. */
#ifndef R3D_RASTER_DRAW_H
#define R3D_RASTER_DRAW_H

#include "raster/tile.h"

/* Draws these batches of the list, and leaves each pixel in the first sample of `colors`. Returns
 * false if one pixel has more layers than the A-buffer holds. */
typedef bool r3d_tile_kernel(r3d_tile *tile, const uint32_t *batches, uint32_t count);
r3d_tile_kernel R3D_KERNEL_NAMES(r3d_draw_tile);

#endif
