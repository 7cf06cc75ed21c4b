/* Opaque points. */
#ifndef R3D_RASTER_POINTS_H
#define R3D_RASTER_POINTS_H

#include "raster/tile.h"

/* The rank of a batch that comes in the list's order. It wins every tie. */
#define R3D_IN_ORDER INT32_MAX

/* `colors` has one for each vertex. Where there are no faces, batches may come in any order if the
 * tile's ids were cleared for their ranks. */
typedef void r3d_points_kernel(const r3d_tile *tile, const r3d_batch *batch, const uint32_t *colors,
                               uint32_t rank);
r3d_points_kernel R3D_KERNEL_NAMES(r3d_draw_points);

#endif
