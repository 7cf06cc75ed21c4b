/* Blurring a panorama as rough surfaces reflect it. */
#ifndef R3D_IMAGE_CONVOLVE_H
#define R3D_IMAGE_CONVOLVE_H

#include "image/panorama.h"

/* Fills in one level of an r3d_environment's panorama, from a plain pyramid of the same size. */
typedef void r3d_convolve_kernel(const r3d_pyramid *source, const r3d_pyramid *panorama,
                                 uint32_t level);
r3d_convolve_kernel R3D_KERNEL_NAMES(r3d_convolve);

#endif
