/* Turns each block into meshlets, on all threads. */
#ifndef R3D_MESH_MESHLETS_H
#define R3D_MESH_MESHLETS_H

#include "mesh/build.h"

bool r3d_build_meshlets(r3d_build *build);

#endif
