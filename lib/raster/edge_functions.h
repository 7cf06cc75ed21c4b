/* The edge functions of a vector of triangles, over one tile. */
#ifndef R3D_RASTER_EDGE_FUNCTIONS_H
#define R3D_RASTER_EDGE_FUNCTIONS_H

#include "raster/setup.h"

/* Values are as edge_value gives them. They fit in 32 bits all over the tile, since far from an
 * edge only the sign is kept. */
typedef struct edge_functions {
    /* Each edge's steps in x and y, and its value at each sample of the tile's first pixel. */
    _Alignas(64) int32_t a[3][LANES], b[3][LANES], c[4][3][LANES];
} edge_functions;

/* The triangles are first grown by `margin` pixels. */
void R3D_KERNEL(r3d_find_edge_functions)(edge_functions *table, const r3d_tile *tile,
                                         const v_triangles *t, int32_t margin);

#endif
