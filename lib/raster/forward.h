/* Forward shading, for triangles whose colour must be known before they can be put down. */
#ifndef R3D_RASTER_FORWARD_H
#define R3D_RASTER_FORWARD_H

#include "raster/tile.h"

/* Cuts the batch out of the tile's colours, blends it over them, or leaves it in the A-buffer.
 * Under a depth test, what is cut out goes by the ids as the visibility buffer does. */
void R3D_KERNEL(r3d_draw_triangles)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank);

#endif
