/* Changing the vertices of a mesh in place. */
#ifndef R3D_MESH_UPDATE_H
#define R3D_MESH_UPDATE_H

#include "mesh/mesh.h"

/* For a mesh that was built from `desc` with `keeps_indices`. */
bool r3d_plan_updates(r3d_task *task, r3d_mesh *mesh, const r3d_mesh_desc *desc);

#endif
