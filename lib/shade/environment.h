/* The light that fragments get from an environment. */
#ifndef R3D_SHADE_ENVIRONMENT_H
#define R3D_SHADE_ENVIRONMENT_H

#include "shade/fragments.h"
#include "shade/studio.h"

/* `ways` are three rows of unit directions, in the camera's frame. Writes three rows of the light
 * that comes from round them, blurred by a row of squared roughnesses; or with NULL for that, the
 * irradiance over pi. */
void R3D_KERNEL(r3d_look_round)(const r3d_studio *studio, uint32_t count, const float *ways,
                                const float *blurs, float *light);

#endif
