/* Ambient occlusion from a map of depths. */
#ifndef R3D_FRAME_HORIZONS_H
#define R3D_FRAME_HORIZONS_H

#include "frame/depth_rows.h"

enum { R3D_HORIZON_WAYS = 16, R3D_HORIZON_STEPS = 8 };

typedef struct r3d_horizon_tap {
    int32_t x, y; /* pixels */
} r3d_horizon_tap;

typedef struct r3d_horizon_search {
    /* Zeros lie between its rows, for as far as any tap reaches, and are a row at -1. Its width is
     * whole vectors. */
    r3d_depth_map map;
    float radius; /* pixels; nothing farther away occludes */
    float strength;
    r3d_horizon_tap taps[R3D_HORIZON_WAYS][R3D_HORIZON_STEPS];
    uint32_t *words; /* the result, in packed rows, as r3d_occlusion_map has it */
} r3d_horizon_search;

/* For the rows from `first` up to `end`, of an r3d_horizon_search. */
typedef void r3d_horizons_kernel(void *search, uint32_t first, uint32_t end);
r3d_horizons_kernel R3D_KERNEL_NAMES(r3d_find_horizons);

#endif
