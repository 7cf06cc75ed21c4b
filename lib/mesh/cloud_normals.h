/* Normals for a cloud that has none, from the planes that fit its points. */
#ifndef R3D_MESH_CLOUD_NORMALS_H
#define R3D_MESH_CLOUD_NORMALS_H

#include "mesh/build.h"

/* Fills in the fourth row of each meshlet, once they have their sizes and their data lies in
 * `data`. `starts` has the first meshlet of each of the build's blocks, and the end. A normal may
 * face either way. */
bool r3d_estimate_normals(const r3d_build *build, const r3d_meshlet *meshlets,
                          const uint32_t *starts, float *data);

#endif
