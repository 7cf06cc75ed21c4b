/* Lines and points. */
#ifndef R3D_RASTER_STROKES_H
#define R3D_RASTER_STROKES_H

#include "raster/tile.h"

/* Puts these batches of the list over the tile's colours, or leaves them in the A-buffer. */
void R3D_KERNEL(r3d_draw_strokes)(r3d_tile *tile, const uint32_t *batches, uint32_t count);

#endif
