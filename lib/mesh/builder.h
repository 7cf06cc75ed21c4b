/* How every mesh is made. A caller adds vertices, primitives and runs to the open geometry, in any
 * order, and then calls r3d_builder_build. For instancing, or to hold less at once, it ends a
 * geometry, draws it at nodes, and goes on to the next, whose indices start again at 0.
 *
 * The calls are for the task's thread, and set its error if they fail. The room that they hand out
 * may be filled on any thread, and moves when its array grows. Indices of positions must be in
 * range by the end of the geometry; the builder does not check them. */
#ifndef R3D_MESH_BUILDER_H
#define R3D_MESH_BUILDER_H

#include "mesh/nodes.h"

#define R3D_MOST_NODES (1u << 22)

/* How the corners of triangles find their UVs, or their normals. */
typedef enum r3d_indexing {
    R3D_BY_POSITION, /* by the position's index */
    R3D_NOT_INDEXED, /* they have none */
    R3D_OWN_INDICES
} r3d_indexing;

/* Zeroed but for `task` and `mesh`, it is ready. */
typedef struct r3d_builder {
    r3d_task *task;
    r3d_mesh *mesh; /* from r3d_mesh_begin; takes the parts and materials */
    r3d_build_options options;
    /* Each array's vertices in all geometries, and each kind's primitives, both as stored and as
     * drawn. 0 is R3D_MOST_... */
    uint32_t max_vertices, max_triangles;
    bool has_least_bounds;
    r3d_box least_bounds; /* it widens `info.bounds`, but not what a camera fits */
    /* The rest is the builder's own. */
    r3d_geometry open;
    r3d_indexing indexings[R3D_INDEXED_ARRAYS];
    uint32_t ended_vertices[R3D_VERTEX_ARRAYS], ended_primitives[3];
    r3d_prototype *prototypes;
    r3d_node_request *nodes;
    uint32_t prototype_count, node_count;
} r3d_builder;

/* Of the open geometry. */
static inline uint32_t r3d_builder_vertex_count(const r3d_builder *b, r3d_vertex_array array) {
    return b->open.counts[array];
}
static inline uint32_t r3d_builder_primitive_count(const r3d_builder *b, r3d_primitive kind) {
    return b->open.lists[kind - 1].count;
}

/* Refuse a count for the open geometry that is past the limit, as adding would. */
bool r3d_builder_check_vertices(r3d_builder *b, r3d_vertex_array array, uint64_t count);
bool r3d_builder_check_primitives(r3d_builder *b, r3d_primitive kind, uint64_t count);

/* Returns room for `count` items from `first`, or NULL. Any that this skips are zero, as are those
 * that an array which goes by position lacks at its end. */
void *r3d_builder_add_vertices(r3d_builder *b, r3d_vertex_array array, uint32_t first,
                               uint64_t count);
/* Takes over a block of the heap as the first positions, and sets `*positions` to NULL. */
bool r3d_builder_adopt_positions(r3d_builder *b, r3d_vec3 **positions, uint32_t count);
/* Where an item now is; NULL if the array is empty. Safe on any thread. */
void *r3d_builder_vertices(const r3d_builder *b, r3d_vertex_array array, uint32_t first);
void r3d_builder_remove_vertices(r3d_builder *b, r3d_vertex_array array);

/* Appends room for primitives, whose flags start as R3D_ALL_EDGES. UVs and normals get indices of
 * their own only once some triangles need them, and the builder fills in the earlier ones. */
bool r3d_builder_add_primitives(r3d_builder *b, r3d_primitive kind, uint64_t count,
                                r3d_indexing uvs, r3d_indexing normals);
/* Where the primitives from `first` now are. Fill in each array of indices that is not NULL, with
 * R3D_NONE for none. Safe on any thread. */
r3d_primitives r3d_builder_primitives(const r3d_builder *b, r3d_primitive kind, uint32_t first);

/* Appends `count` elements of `corners` corners: points, lines or polygons, with one index for all
 * arrays. Their indices start at indices[first]; if that is NULL, they count up from `first`. */
bool r3d_builder_add_elements(r3d_builder *b, uint32_t corners, uint32_t count,
                              const uint32_t *indices, uint32_t first);

/* The runs of a kind must add up to its primitives. Fails if the task already has, so that a run
 * may take its part and material straight from the calls that add them. */
bool r3d_builder_add_run(r3d_builder *b, r3d_run run);

/* Turns the open geometry into meshlets, with progress rising to `fraction`, and frees its arrays.
 * Primitives at unusable positions are left out. Returns its number, or R3D_NONE. */
uint32_t r3d_builder_end_geometry(r3d_builder *b, float fraction);

/* Returns a geometry that shares an ended one's meshlets, with another material for the runs that
 * inherit theirs; or R3D_NONE. */
uint32_t r3d_builder_recolor(r3d_builder *b, uint32_t geometry, uint32_t material);

#define R3D_OWN_PARTS ((r3d_part_link){R3D_NONE, 0})

/* Draws an ended geometry under a matrix that has passed r3d_matrix_fault, or NULL for none.
 * `part` replaces its runs' parts, unless it is R3D_OWN_PARTS. This takes constant time, so that
 * instancing past the limits fails quickly. Fails if the task already has. */
bool r3d_builder_add_node(r3d_builder *b, uint32_t geometry, r3d_part_link part,
                          const r3d_mat4 *matrix);

/* Draws the open geometry once where it is, and gives the mesh its nodes, bounds and area. Progress
 * rises to `fraction`. The mesh may be empty. Nothing can be added afterwards. */
bool r3d_builder_place(r3d_builder *b, float fraction);
/* Does that, unless it has been done, with progress rising to 1. */
bool r3d_builder_build(r3d_builder *b);

/* Frees what is not the mesh's. Call it in any case, before r3d_mesh_end. */
void r3d_builder_finish(r3d_builder *b);

#endif
