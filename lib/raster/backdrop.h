/* The ground lies under all that is drawn, so its shadow is a part of the background. */
#ifndef R3D_RASTER_BACKDROP_H
#define R3D_RASTER_BACKDROP_H

#include "raster/tile.h"

/* Clears the colours. It uses the depths as room. */
void R3D_KERNEL(r3d_clear_to_ground)(r3d_tile *tile, const r3d_ground *ground);

#endif
