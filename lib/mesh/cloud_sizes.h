/* The size at which a cloud's points close up into a surface. */
#ifndef R3D_MESH_CLOUD_SIZES_H
#define R3D_MESH_CLOUD_SIZES_H

#include "mesh/build.h"

/* Sets `point_size` for the meshlets of one block. It stays 0 if they are too few to tell. */
void r3d_size_block(r3d_meshlet *meshlets, uint32_t count);

/* Then evens out those of the whole geometry, and widens their boxes to what the points cover. */
bool r3d_even_sizes(const r3d_build *build, r3d_meshlet *meshlets, uint32_t count);

/* For a cloud that was built in pieces: points are smaller where several pieces overlap. */
bool r3d_size_overlaps(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *pieces, uint32_t count);

#endif
