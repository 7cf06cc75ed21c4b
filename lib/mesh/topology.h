/* How a mesh's faces meet: what creases, silhouettes and caps are found from. */
#ifndef R3D_MESH_TOPOLOGY_H
#define R3D_MESH_TOPOLOGY_H

#include "mesh/shells.h"

/* The cosine of an edge is in steps of 1 / R3D_FLAT_EDGE. */
enum { R3D_FLAT_EDGE = INT16_MAX, R3D_OPEN_EDGE = INT16_MIN };

typedef struct r3d_linked_edge {
    uint8_t from, to;  /* vertices of the meshlet */
    uint16_t faces[2]; /* places among the table's planes; the same, if it is open */
    int16_t cosine;    /* of the angle between the faces. A polygon's diagonal counts as flat */
} r3d_linked_edge;

/* The edges of one meshlet. One that it shares with another of its group is in only one table. */
typedef struct r3d_edge_table {
    r3d_meshlet cone;    /* the meshlet, with a cone that holds all the planes' normals */
    const float *planes; /* four rows: of its own faces, and then of those across its border */
    const r3d_linked_edge *edges;
    /* The last edges lead to other groups, whose tables have them too. These are the steps from the
     * meshlet's instance to each of theirs. */
    const int32_t *joints;
    uint16_t plane_count, edge_count, joint_count;
    int16_t least_cosine;
} r3d_edge_table;

typedef struct r3d_topology {
    r3d_edge_table *tables; /* by meshlet; unset for lines and points */
    r3d_shells shells;
} r3d_topology;

/* Finds it, unless that has been done. Safe on any thread, but not within a job. Returns NULL if
 * memory ran out. */
const r3d_topology *r3d_mesh_topology(const r3d_mesh *mesh, r3d_jobs *jobs);

#endif
