/* What the points of one meshlet tell of the surface that they sample. */
#ifndef R3D_MESH_NEIGHBORS_H
#define R3D_MESH_NEIGHBORS_H

#include "mesh/mesh.h"

typedef struct r3d_neighbors {
    float at[3][R3D_MESHLET_VERTICES]; /* from the middle of the box, in units of `unit` */
    uint32_t count;
    float unit;
    float density; /* points to a square unit; 0 if there are too few to tell */
} r3d_neighbors;

void r3d_neighbors_init(r3d_neighbors *neighbors, const r3d_meshlet *meshlet);

/* Gives each point the packed normal of the plane that fits those round it, facing either way. Only
 * every `step`th neighbour is looked at, and those from farther away. */
void r3d_estimate_normals(const r3d_neighbors *neighbors, uint32_t step, uint32_t *normals);

#endif
