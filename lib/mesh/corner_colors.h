/* For formats that colour corners or faces, where the builder colours vertices. */
#ifndef R3D_MESH_CORNER_COLORS_H
#define R3D_MESH_CORNER_COLORS_H

#include "mesh/builder.h"

/* Gives the open geometry's corners of one kind these colours, from r3d_pack_color, by moving them
 * to copies of their vertices. One with R3D_NONE stays as it is. All vertices must be there. */
bool r3d_color_corners(r3d_builder *builder, r3d_primitive kind, const uint32_t *colors);

#endif
