/* One block on its way to becoming meshlets: a small mesh of its own, which stays in the cache. */
#ifndef R3D_MESH_SUBMESH_H
#define R3D_MESH_SUBMESH_H

#include "mesh/build.h"

/* What a group lacks is zero. */
typedef struct r3d_submesh_vertex {
    float position[3], normal[3], uv[2], color[3];
    /* A hash of the position alone. With `keeps_indices` it is the position's index, which also
     * keeps equal vertices apart. */
    uint32_t position_key;
} r3d_submesh_vertex;

/* The rarer attributes, which are kept apart so that other meshes do not pay for them. */
typedef struct r3d_extra_attributes {
    float values[7]; /* those that the group has, in the order of their rows; then zeros */
} r3d_extra_attributes;

enum { R3D_HAS_EXTRAS = R3D_HAS_OPACITY | R3D_HAS_UV2 | R3D_HAS_TANGENT };

/* Points and lines repeat their last corner. */
typedef struct r3d_submesh_face {
    uint16_t corners[3];
    uint16_t meshlet; /* from 1; 0 until it has one */
} r3d_submesh_face;

/* The indices that led to a vertex. */
typedef struct r3d_vertex_key {
    uint32_t position, uv, normal;
} r3d_vertex_key;

/* A meshlet before it is written. */
typedef struct r3d_meshlet_layout {
    uint32_t first_vertex;
    uint8_t vertex_count, primitive_count;
} r3d_meshlet_layout;

/* A worker's memory, sized for the largest block. */
typedef struct r3d_submesh {
    uint32_t face_count, vertex_count, meshlet_count, meshlet_vertex_count;
    r3d_submesh_face *faces;
    r3d_submesh_vertex *vertices;
    r3d_extra_attributes *extras; /* beside `vertices`, if the geometry has any */
    r3d_vertex_key *keys;         /* gather: from 1 */
    uint16_t *key_cache;          /* gather: a cache of the keys */
    /* Growing takes these over from gathering. */
    union {
        uint16_t *merged; /* each key's vertex */
        uint16_t *cells;  /* each vertex's place along a Z curve */
    };
    union {
        uint32_t *slots;  /* a hash table of the vertices */
        uint32_t *starts; /* the counting sort of `adjacent_faces` */
    };
    uint16_t *adjacent_faces; /* grow: the faces at each vertex */
    uint16_t *seeds;          /* grow: the faces along a Z curve */
    uint16_t *marks;          /* grow: each vertex's last place in `meshlet_vertices`, plus 1 */
    r3d_meshlet_layout *layouts;
    uint16_t *meshlet_vertices; /* meshlet after meshlet */
    uint32_t *words;            /* each face's corners, by their numbers in its meshlet */
    char padding[64];           /* from the next worker's counts */
} r3d_submesh;

/* Gives the submesh room for so many faces, in the task's scratch. */
bool r3d_submesh_allocate(r3d_submesh *submesh, const r3d_build *build, uint32_t faces);

/* Fills in the faces and vertices, merging vertices that are equal. */
void r3d_submesh_gather(r3d_submesh *submesh, const r3d_build *build, const r3d_block *block);

#endif
