/* The kernels that make the contact shadow's texels. */
#ifndef R3D_FRAME_GROUND_TEXELS_H
#define R3D_FRAME_GROUND_TEXELS_H

#include "shade/studio.h"

/* What lies over the ground, in four bands of height. Each is taken from the level whose blur suits
 * its height, and the results are added up. */
typedef struct r3d_ground_bands {
    r3d_pyramid pyramid;
    uint32_t *opacities; /* the result, at the size of level 0 */
} r3d_ground_bands;

/* The ground as the picture shows it, for a backend that takes it as a texture. */
typedef struct r3d_ground_picture {
    const r3d_ground *ground;
    uint32_t width, height; /* the width is whole vectors */
    uint32_t *texels;       /* the result, from its left, top, right and bottom */
} r3d_ground_picture;

/* Each is for the rows from `first` up to `end` of one of those. */
typedef void r3d_ground_kernel(void *work, uint32_t first, uint32_t end);
r3d_ground_kernel R3D_KERNEL_NAMES(r3d_add_ground_bands), R3D_KERNEL_NAMES(r3d_picture_ground);

#endif
