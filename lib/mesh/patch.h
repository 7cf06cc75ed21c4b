/* One block on its way to becoming meshlets: a small mesh of its own, which stays in the cache. */
#ifndef R3D_MESH_PATCH_H
#define R3D_MESH_PATCH_H

#include "mesh/build.h"

/* What a group lacks is zero. */
typedef struct r3d_patch_vertex {
    float position[3], normal[3], uv[2], color[3];
    uint32_t place; /* a hash of the position alone */
} r3d_patch_vertex;

/* Points and lines repeat their last corner. */
typedef struct r3d_patch_face {
    uint16_t corners[3];
    uint16_t meshlet; /* from 1; 0 until it has one */
} r3d_patch_face;

/* The indices that led to a vertex. */
typedef struct r3d_vertex_key {
    uint32_t position, uv, normal;
} r3d_vertex_key;

/* A meshlet before it is written. */
typedef struct r3d_draft {
    uint32_t first_member;
    uint8_t vertex_count, primitive_count;
} r3d_draft;

/* A worker's memory, sized for the largest block. */
typedef struct r3d_patch {
    uint32_t face_count, vertex_count, draft_count, member_count;
    r3d_patch_face *faces;
    r3d_patch_vertex *vertices;
    r3d_vertex_key *keys; /* gather: from 1 */
    uint16_t *recent;     /* gather: a cache of the keys */
    uint16_t *merged;     /* gather: each key's vertex */
    uint32_t *slots;      /* gather: a hash table of the vertices */
    uint32_t *starts;
    uint16_t *around;        /* grow: the faces at each vertex */
    uint16_t *seeds, *cells; /* grow: the faces along a Z curve */
    uint16_t *marks;         /* grow: each vertex's last place in `members`, plus 1 */
    r3d_draft *drafts;
    uint16_t *members; /* the drafts' vertices */
    uint32_t *words;   /* each face's corners, by their numbers in its meshlet */
    char padding[64];  /* from the next worker's counts */
} r3d_patch;

/* The entries of `recent` that a block uses. */
static inline size_t r3d_recent_count(uint32_t face_count) {
    return r3d_table_size(2 * (size_t)face_count);
}

/* Fills in the faces and vertices, merging vertices that are equal. */
void r3d_patch_gather(r3d_patch *patch, const r3d_build *build, const r3d_block *block);
/* Shares the faces out among drafts. */
void r3d_patch_grow(r3d_patch *patch);

#endif
