/* Writes the rasterizer's tiles to a canvas, which is `user`. */
#ifndef R3D_MEMORY_OUTPUT_H
#define R3D_MEMORY_OUTPUT_H

#include "raster/rasterizer.h"

r3d_tile_output R3D_KERNEL_NAMES(r3d_write_tile);

#endif
