/* Chooses the faces and vertices of a block's meshlets. */
#ifndef R3D_MESH_GROW_H
#define R3D_MESH_GROW_H

#include "mesh/submesh.h"

/* Shares the faces out among meshlets, and fills in the submesh's layouts. */
void r3d_grow_meshlets(r3d_submesh *submesh);

#endif
