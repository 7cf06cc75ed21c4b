/* Lines and points. */
#ifndef R3D_RASTER_STROKES_H
#define R3D_RASTER_STROKES_H

#include "raster/tile.h"

/* Puts the batch over the tile's colours, or leaves it in the A-buffer. */
void R3D_KERNEL(r3d_draw_strokes)(r3d_tile *tile, const r3d_batch *batch);

#endif
