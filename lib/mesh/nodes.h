/* Places a mesh's geometries, and measures it as it is drawn. */
#ifndef R3D_MESH_NODES_H
#define R3D_MESH_NODES_H

#include "mesh/build.h"

typedef struct r3d_node_request {
    uint32_t prototype; /* one that has groups */
    r3d_part_link link; /* a part of R3D_NONE keeps the groups' own */
    r3d_mat4 matrix;    /* affine, and not all zeros */
} r3d_node_request;

/* Gives the mesh its nodes, instances, area, bounds and body. */
bool r3d_build_nodes(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *prototypes,
                     const r3d_node_request *requests, uint32_t count);

/* So that it holds the meshlet's vertices, after the matrix. */
void r3d_widen_box(r3d_box *box, const r3d_meshlet *meshlet, const r3d_mat4 *matrix);

#endif
