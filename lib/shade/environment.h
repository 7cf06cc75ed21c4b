/* The light that fragments get from an environment. */
#ifndef R3D_SHADE_ENVIRONMENT_H
#define R3D_SHADE_ENVIRONMENT_H

#include "shade/fragments.h"
#include "shade/studio.h"

/* Directions are three rows of unit vectors in the camera's frame, and light is three rows too. */

/* Over pi, so that a white, matt surface shows it. */
void R3D_KERNEL(r3d_find_irradiance)(const r3d_studio *studio, uint32_t count, const float *normals,
                                     float *light);

/* What comes from round those ways, for a row of squared roughnesses. */
void R3D_KERNEL(r3d_find_radiance)(const r3d_studio *studio, uint32_t count, const float *ways,
                                   const float *blurs, const float *irradiance, float *light);

#endif
