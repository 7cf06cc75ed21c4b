/* Sampling a material's maps for rows of fragments. */
#ifndef R3D_SHADE_MAPS_H
#define R3D_SHADE_MAPS_H

#include "shade/fragments.h"

/* Maps that follow each other share the work that is the same for them. */
typedef void r3d_sample_kernel(r3d_fragments *rows, uint32_t count, const r3d_material *material);
r3d_sample_kernel R3D_KERNEL_NAMES(r3d_sample_maps);

#endif
