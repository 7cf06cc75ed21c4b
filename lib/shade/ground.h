/* The contact shadow, as the picture shows it. */
#ifndef R3D_SHADE_GROUND_H
#define R3D_SHADE_GROUND_H

#include "shade/fragments.h"
#include "shade/studio.h"

/* Its opacities at up to R3D_ROW pixel positions, in whole vectors. It fades out towards the
 * picture's edges. */
typedef void r3d_ground_shader(const r3d_ground *ground, const float *xs, const float *ys,
                               uint32_t count, float *opacities);
r3d_ground_shader R3D_KERNEL_NAMES(r3d_shade_ground);

#endif
