/* Decides whether a prototype is closed, from its meshlets alone. */
#ifndef R3D_MESH_CLOSED_H
#define R3D_MESH_CLOSED_H

#include "mesh/build.h"

bool r3d_build_closed(r3d_build *build);

#endif
