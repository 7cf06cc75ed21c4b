/* How much of a directional light gets to fragments. */
#ifndef R3D_SHADE_SHADOWS_H
#define R3D_SHADE_SHADOWS_H

#include "shade/fragments.h"
#include "shade/studio.h"

/* Writes a row of shares, from 0 to 1, for one of the view's lights that has a shadow map. */
void R3D_KERNEL(r3d_find_shadows)(const r3d_fragments *rows, uint32_t count, const r3d_view *view,
                                  uint32_t light, float *shares);

#endif
