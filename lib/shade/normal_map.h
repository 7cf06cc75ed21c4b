/* Tangent-space normal maps. */
#ifndef R3D_SHADE_NORMAL_MAP_H
#define R3D_SHADE_NORMAL_MAP_H

#include "shade/fragments.h"

/* Bends the fragments' normals, which are not shared, by the samples of one of the paint's two
 * normal maps. `out` is three rows, and may be the normals' own. The results have any length. */
void R3D_KERNEL(r3d_map_normals)(const r3d_fragments *rows, uint32_t count, const r3d_paint *paint,
                                 uint32_t attributes, r3d_slot slot, float *out);

#endif
