/* Making the contact shadow's texels. */
#ifndef R3D_FRAME_GROUND_BANDS_H
#define R3D_FRAME_GROUND_BANDS_H

#include "image/pyramid.h"

/* What lies over the ground, in four bands of height. Each is taken from the level whose blur suits
 * its height, and the results are added up. */
typedef struct r3d_ground_bands {
    r3d_pyramid pyramid;
    uint32_t *opacities; /* the result, at the size of level 0 */
} r3d_ground_bands;

/* For the rows from `first` up to `end` of an r3d_ground_bands. */
typedef void r3d_ground_kernel(void *work, uint32_t first, uint32_t end);
r3d_ground_kernel R3D_KERNEL_NAMES(r3d_add_ground_bands);

#endif
