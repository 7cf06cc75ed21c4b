/* Cuts the groups into blocks. */
#ifndef R3D_MESH_BLOCKS_H
#define R3D_MESH_BLOCKS_H

#include "mesh/build.h"

bool r3d_build_blocks(r3d_build *build);

#endif
