/* Finds the face across each side of each of a mesh's triangles. */
#ifndef R3D_MESH_HALF_EDGES_H
#define R3D_MESH_HALF_EDGES_H

#include "mesh/mesh.h"

/* Half-edge 3 f + k leads from corner k of face f to the next. */
typedef struct r3d_linked_face {
    float plane[4];     /* the unit normal, or zeros; and minus its product with a corner */
    uint32_t across[3]; /* a half-edge, or R3D_NONE */
    uint32_t meshlet;
    uint8_t flips;   /* a bit for each side across which the face is wound the other way */
    uint8_t longest; /* side */
    bool is_sliver;  /* so thin that its plane is mostly rounding */
    bool is_void;    /* two of its corners are in one place, and it has no half-edges */
} r3d_linked_face;

typedef struct r3d_linked_meshlet {
    const r3d_instance *instance; /* the first that draws it; NULL unless it has triangles */
    uint32_t first_face;
} r3d_linked_meshlet;

/* The arrays are the task's scratch. The faces of a geometry follow each other. */
typedef struct r3d_half_edges {
    r3d_task *task;
    const r3d_mesh *mesh;
    r3d_linked_meshlet *meshlets;
    r3d_linked_face *faces;
    uint32_t face_count;
} r3d_half_edges;

/* For links that are zeroed but for `task` and `mesh`. */
bool r3d_match_half_edges(r3d_half_edges *links);

static inline const r3d_instance *r3d_face_instance(const r3d_half_edges *links, uint32_t face) {
    return links->meshlets[links->faces[face].meshlet].instance;
}

/* Returns the face's place in its meshlet. */
static inline uint32_t r3d_face_place(const r3d_half_edges *links, uint32_t face,
                                      const r3d_meshlet **meshlet) {
    *meshlet = &links->mesh->meshlets[links->faces[face].meshlet];
    return face - links->meshlets[links->faces[face].meshlet].first_face;
}

void r3d_face_corners(const r3d_half_edges *links, uint32_t face, r3d_vec3 corners[3]);

/* Points that are nearer than this count as one: a seam's two sides often differ by rounding. */
static inline double r3d_weld_distance(const r3d_half_edges *links, uint32_t face) {
    return r3d_node_rounding(&links->mesh->nodes[r3d_face_instance(links, face)->node]);
}

#endif
