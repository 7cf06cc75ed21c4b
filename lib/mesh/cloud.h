/* The meshlets of a point cloud: packed, and with the size at which their points close up. */
#ifndef R3D_MESH_CLOUD_H
#define R3D_MESH_CLOUD_H

#include "mesh/build.h"

extern const r3d_cloud_stages r3d_cloud;

#endif
