/* The physical equation, for rows of vertices or of pixels. docs/materials.md states it. */
#ifndef R3D_SHADE_PHYSICAL_H
#define R3D_SHADE_PHYSICAL_H

#include "shade/fragments.h"

typedef struct r3d_physical_colors {
    _Alignas(64) float color[3][R3D_ROW]; /* display values, premultiplied by the opacity */
    float opacity[R3D_ROW];               /* above 0; filled in only if the material transmits */
} r3d_physical_colors;

/* The fragments have been sampled, have their linear base colours in the rows of R3D_RED, and share
 * no normals. Of the paint, only `material` and `is_back` are read. */
void R3D_KERNEL(r3d_illuminate_physical)(const r3d_fragments *rows, uint32_t count,
                                         const r3d_view *view, const r3d_paint *paint,
                                         uint32_t attributes, r3d_physical_colors *out);

#endif
