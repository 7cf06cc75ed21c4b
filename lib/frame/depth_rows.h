/* From the depth pass's tiles to rows of depths, and from those to the first level of a pyramid. */
#ifndef R3D_FRAME_DEPTH_ROWS_H
#define R3D_FRAME_DEPTH_ROWS_H

#include "image/pyramid.h"
#include "raster/rasterizer.h"

typedef struct r3d_depth_map {
    uint32_t width, height; /* 1 to R3D_MAX_TARGET_SIZE */
    float *depths;          /* the caller's rows, for the pixels' centres; 0 where nothing is */
    uint32_t pitch;         /* floats from row to row. Default: the width */
    /* It may be a part of a larger picture, from multiples of MAX_LANES and TILE on. Default: it is
     * all. */
    uint32_t left, top, whole_width, whole_height;
    float least_opacity; /* of a translucent face that counts. Default: none does */
    r3d_mat4 to_view;    /* from the world to the camera's frame */
    r3d_view view;       /* from there to pixels and depths */
} r3d_depth_map;

/* Its `user` is the map. */
r3d_tile_output R3D_KERNEL_NAMES(r3d_keep_depths);

/* What a pyramid's texels are the means of, where z is depth * scale + offset, and is 1 where
 * nothing is. */
typedef struct r3d_depth_filter {
    float scale, offset;
    /* NULL for the first four powers of z, from -1 to 1. Else four numbers k, for 1 - k z from 0
     * up.
     */
    const float *fades;
} r3d_depth_filter;

/* Makes the rows from `first` up to `end` of level 0, from a map that is twice its size. */
typedef void r3d_filter_kernel(const r3d_depth_map *map, const r3d_depth_filter *filter,
                               const r3d_pyramid *pyramid, uint32_t first, uint32_t end);
r3d_filter_kernel R3D_KERNEL_NAMES(r3d_filter_depths);

#endif
