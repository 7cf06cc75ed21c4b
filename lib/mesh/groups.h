/* Sorts the primitives into groups, keeping the order of the file within each. */
#ifndef R3D_MESH_GROUPS_H
#define R3D_MESH_GROUPS_H

#include "mesh/build.h"

/* Adds the prototype's groups to the mesh, and fills in `order`. */
bool r3d_build_groups(r3d_build *build);

#endif
