/* Welds equal positions, and lists the corners that meet at each. */
#ifndef R3D_MESH_ADJACENCY_H
#define R3D_MESH_ADJACENCY_H

#include "mesh/build.h"

/* The corners of triangles that meet at each position, with equal positions welded. Triangles that
 * are dropped, or have two corners in one place, are left out. */
typedef struct r3d_adjacency {
    uint32_t *welded;  /* for each position, the first that equals it */
    uint32_t *starts;  /* for each position and one more, where its corners start */
    uint32_t *corners; /* three times the triangle, plus 0, 1 or 2 */
} r3d_adjacency;

/* The arrays are the task's scratch. */
bool r3d_find_adjacency(const r3d_build *build, r3d_adjacency *adjacency);

#endif
