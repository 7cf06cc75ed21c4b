/* From the rasterizer's tiles to a DIB. */
#ifndef R3D_GDI_TILES_H
#define R3D_GDI_TILES_H

#include "raster/rasterizer.h"

typedef struct r3d_dib_sink {
    uint32_t *pixels;  /* premultiplied 0xAARRGGBB, in rows of the pass's width */
    uint32_t inverted; /* the bits that are stored inverted */
    bool overlays;     /* the tiles go over the pixels, and do not replace them */
} r3d_dib_sink;

/* `user` is an r3d_dib_sink. */
r3d_tile_output R3D_KERNEL_NAMES(r3d_tile_to_dib);

#endif
