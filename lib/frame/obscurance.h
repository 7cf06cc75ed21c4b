/* Ambient occlusion from a map of depths. */
#ifndef R3D_FRAME_OBSCURANCE_H
#define R3D_FRAME_OBSCURANCE_H

#include "frame/depth_rows.h"

/* A pixel's taps lie in rings, in pairs on opposite sides of it. The first ring is the same for all
 * pixels. In the others, neighbouring rows have different taps, and are then blurred together. */
enum { R3D_RINGS = 3, R3D_RING_PAIRS = 12, R3D_ROW_PATTERNS = 4 };

typedef struct r3d_ring {
    int16_t taps[R3D_ROW_PATTERNS][R3D_RING_PAIRS][2]; /* pixels across and down */
    float reach; /* pixels: what is farther away is not near the pixel, but only in front of it */
} r3d_ring;

typedef struct r3d_obscurance {
    /* Zeros lie between its rows, for as far as any tap reaches, and are a row at -1. Its width is
     * whole vectors. */
    r3d_depth_map map;
    r3d_ring rings[R3D_RINGS];
    float strength;
    float *broad;    /* room, laid out as the depths are, for what the outer rings leave open */
    uint32_t *words; /* the result, in packed rows, as r3d_occlusion_map has it */
} r3d_obscurance;

/* Each is for the rows from `first` up to `end` of an r3d_obscurance. The second needs all rows of
 * the first. */
typedef void r3d_obscurance_kernel(void *work, uint32_t first, uint32_t end);
r3d_obscurance_kernel R3D_KERNEL_NAMES(r3d_find_obscurance), R3D_KERNEL_NAMES(r3d_blur_obscurance);

#endif
