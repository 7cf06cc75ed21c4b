/* Writes the rasterizer's tiles to a canvas, which is `user`. */
#ifndef R3D_MEMORY_OUTPUT_H
#define R3D_MEMORY_OUTPUT_H

#include "image/rows.h"
#include "raster/rasterizer.h"

typedef struct r3d_memory_canvas {
    r3d_memory_image image;
    float *distances; /* the image's `depth` */
    bool overlay, dither;
    uint32_t top;   /* the picture's row that the image starts at */
    uint32_t scale; /* 1, or 2 if each pixel is the mean of 2 by 2 of the tiles' */
} r3d_memory_canvas;

r3d_tile_output R3D_KERNEL_NAMES(r3d_write_tile);

#endif
