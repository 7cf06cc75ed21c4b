/* Tells the body of a geometry from specks that lie far from it. */
#ifndef R3D_MESH_SPECKS_H
#define R3D_MESH_SPECKS_H

#include "mesh/build.h"

/* Returns false, and leaves `body` alone, if there are no specks. */
bool r3d_find_body(const r3d_geometry *geometry, const r3d_box *bounds, r3d_box *body);

#endif
