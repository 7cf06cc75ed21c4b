/* What shadows and ambient occlusion leave of each light. */
#ifndef R3D_SHADE_DARKENING_H
#define R3D_SHADE_DARKENING_H

#include "shade/fragments.h"
#include "shade/studio.h"

/* Fills in `open` and `unshadowed`, for a view that r3d_is_darkened. The fragments have positions,
 * and normals of their own that no map has bent. */
void R3D_KERNEL(r3d_darken)(r3d_fragments *rows, uint32_t count, const r3d_view *view);

#endif
