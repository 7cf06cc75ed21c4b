/* Polygons arrive as fans. This cuts each again, in place, where a fan does not suit it. */
#ifndef R3D_MESH_POLYGONS_H
#define R3D_MESH_POLYGONS_H

#include "mesh/build.h"

bool r3d_build_polygons(r3d_build *build);

#endif
