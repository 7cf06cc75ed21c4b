/* Which of a mesh's triangles bound solids, so that a cut through them can be capped. */
#ifndef R3D_MESH_SHELLS_H
#define R3D_MESH_SHELLS_H

#include "mesh/half_edges.h"

/* A shell that spans several parts is whole only while they are all shown, and move as one. */
typedef struct r3d_shell_member {
    uint32_t rank; /* of an instance, among those of its node */
    uint32_t next; /* a member, or R3D_NONE */
} r3d_shell_member;

typedef struct r3d_shells {
    /* By a triangle's source: twice its shell, plus 1 if it is wound to face into the solid; or
     * R3D_NONE if it bounds none. A solid's voids are of its shell. */
    uint32_t *of_source;
    r3d_shell_member *members; /* the first of each shell is at its number */
} r3d_shells;

/* The arrays join `blocks`, a list of the task's heap. */
bool r3d_find_shells(const r3d_half_edges *links, r3d_shells *shells, void **blocks);

#endif
