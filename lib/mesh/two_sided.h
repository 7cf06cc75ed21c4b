/* Cuts faces that lie back to back into the same triangles. */
#ifndef R3D_MESH_TWO_SIDED_H
#define R3D_MESH_TWO_SIDED_H

#include "mesh/build.h"

bool r3d_build_two_sided(r3d_build *build);

#endif
