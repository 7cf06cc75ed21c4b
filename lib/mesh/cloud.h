/* The meshlets of a point cloud: packed, and with the size at which their points close up. */
#ifndef R3D_MESH_CLOUD_H
#define R3D_MESH_CLOUD_H

#include "mesh/build.h"

/* The attributes of a geometry that is a cloud. */
uint32_t r3d_cloud_attributes(const r3d_geometry *geometry);

/* Stands in for r3d_build_meshlets. */
bool r3d_build_cloud(r3d_build *build);

#endif
