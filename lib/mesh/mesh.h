/* A mesh as the renderer reads it: groups of small, spatially compact meshlets. */
#ifndef R3D_MESH_MESH_INTERNAL_H
#define R3D_MESH_MESH_INTERNAL_H

#include "base/bits.h"
#include "base/cpu.h"
#include "base/matrix.h"
#include "base/names.h"
#include "base/task.h"
#include "image/map.h"

/* A meshlet is the source of a batch, so it has the same limits. */
#define R3D_MESHLET_VERTICES R3D_BATCH_VERTICES
#define R3D_MESHLET_PRIMITIVES R3D_BATCH_PRIMITIVES

/* In a triangle's word, bit R3D_EDGE_SHIFT + k is set if the side from corner k to the next is an
 * edge of the polygon, and not a diagonal. */
#define R3D_EDGE_SHIFT 24

/* The bytes that kernels may read past the start of any of a meshlet's rows or words. */
#define R3D_READ_PAST 256

typedef struct r3d_meshlet {
    /* A row of `vertex_count` finite floats for each of its group's attributes, in the order of
     * r3d_attribute; then the primitives' words and their sources. In a cloud the colours take one
     * row of packed words, and so do the normals; and the first few points of any number are spread
     * over the meshlet. */
    union {
        const float *data;
        float *own_data;
    };
    float center[3], extent[3]; /* a box that holds the vertices: center +- extent */
    /* Each triangle's unit geometric normal n has dot(n, cone_axis) >= cone_cos. With cone_cos <= 0
     * there is no cone. */
    float cone_axis[3];
    union {
        float cone_cos;
        float point_size; /* in a cloud: at which its points close up; or 0 */
    };
    uint8_t vertex_count, primitive_count;
    uint8_t row_count;
    uint8_t kind; /* its group's */
} r3d_meshlet;

static inline void r3d_meshlet_set_box(r3d_meshlet *meshlet, const float low[3],
                                       const float high[3]) {
    for (size_t k = 0; k < 3; k++) {
        const float center = (low[k] + high[k]) / 2;
        const float extent =
            high[k] - center > center - low[k] ? high[k] - center : center - low[k];
        meshlet->center[k] = center;
        meshlet->extent[k] = extent * 1.000001f; /* the subtraction may have rounded down */
    }
}

static inline r3d_box r3d_meshlet_box(const r3d_meshlet *meshlet) {
    const r3d_vec3 center = r3d_vec3_load(meshlet->center), extent = r3d_vec3_load(meshlet->extent);
    return (r3d_box){r3d_vec3_sub(center, extent), r3d_vec3_add(center, extent)};
}

static inline r3d_vec3 r3d_meshlet_position(const r3d_meshlet *meshlet, size_t vertex) {
    const size_t count = meshlet->vertex_count;
    const float *x = meshlet->data + vertex;
    return (r3d_vec3){x[0], x[count], x[2 * count]};
}

/* One word per primitive, with a vertex index in each low byte. Counter-clockwise is the front. */
static inline const uint32_t *r3d_meshlet_primitives(const r3d_meshlet *meshlet) {
    return (const uint32_t *)(const void *)(meshlet->data +
                                            (size_t)meshlet->row_count * meshlet->vertex_count);
}

/* Each primitive's place among those of its kind in the file or in the caller's arrays. */
static inline const uint32_t *r3d_meshlet_sources(const r3d_meshlet *meshlet) {
    return r3d_meshlet_primitives(meshlet) + meshlet->primitive_count;
}

/* Asks for its vertices and primitives ahead of their use. */
static inline void r3d_meshlet_prefetch(const r3d_meshlet *meshlet, bool with_sources) {
    const size_t words = (size_t)meshlet->row_count * meshlet->vertex_count +
                         ((size_t)meshlet->primitive_count << with_sources);
    r3d_prefetch_bytes(meshlet->data, 4 * words + 63);
}

/* Only in an updatable mesh: each vertex's place in the caller's arrays. */
static inline const uint32_t *r3d_meshlet_indices(const r3d_meshlet *meshlet) {
    return r3d_meshlet_sources(meshlet) + meshlet->primitive_count;
}

/* The primitives of one kind, part and material. */
typedef struct r3d_group {
    r3d_primitive kind;
    uint32_t material;
    /* R3D_HAS_...: the position, whose three rows are x, y and z; the unit normal, for triangles
     * and some clouds; and any of colour, opacity, either UV set and the unit tangent. */
    uint32_t attributes;
    uint32_t first_meshlet, meshlet_count;
    uint32_t primitive_count;
    uint32_t own_part; /* for nodes that name none. What is drawn goes by the instance's */
    uint32_t mapping;  /* by which variants replace its material; 0 if none does */
    /* No bools, since padding would spoil a group as a key. */
    uint16_t is_cloud;
    uint16_t inherits; /* as in r3d_run */
} r3d_group;

/* The row of one of the group's attributes. Not for a cloud. */
static inline const float *r3d_meshlet_row(const r3d_meshlet *meshlet, const r3d_group *group,
                                           r3d_attribute attribute) {
    const size_t before = r3d_count_bits(group->attributes & ((1u << attribute) - 1));
    return meshlet->data + before * meshlet->vertex_count;
}

/* For a mesh that is not const. */
static inline float *r3d_meshlet_row_to_edit(const r3d_meshlet *meshlet, const r3d_group *group,
                                             r3d_attribute attribute) {
    return meshlet->own_data + (r3d_meshlet_row(meshlet, group, attribute) - meshlet->data);
}

/* A part, and the way to those that it lies within. */
typedef struct r3d_part_link {
    uint32_t part;
    uint32_t outer; /* a place in the mesh's `part_links`, from 1; or 0 */
} r3d_part_link;

/* A place where some of the mesh's groups are drawn. */
typedef struct r3d_node {
    /* From the meshlets' coordinates to the mesh's. It also adds the origin that they were taken
     * from, since floats are too coarse for map coordinates. */
    r3d_mat4 matrix;
    r3d_vec3 center, extent; /* a box that holds its groups, in the meshlets' coordinates */
    uint32_t first_instance, instance_count;
    uint32_t outer; /* as in r3d_part_link, for its instances' parts */
    /* Its triangles, all together, bound solids and face outwards: from outside the box, no back
     * face can be seen. */
    bool closed;
} r3d_node;

/* A distance that rounding to floats does not exceed anywhere in the node. */
static inline double r3d_node_rounding(const r3d_node *node) {
    const r3d_vec3 center = node->center, half = node->extent;
    return (fabs(center.x) + fabs(center.y) + fabs(center.z) + half.x + half.y + half.z) * 1e-6;
}

/* One group at one node. Those of a node follow each other, in the order of the file, because of
 * two coplanar faces the later one shows. */
typedef struct r3d_instance {
    uint32_t group, node, part;
} r3d_instance;

struct r3d_mesh {
    r3d_mesh_info info;
    /* `info.bounds`, less any specks that lie far from the rest. */
    r3d_box body;
    bool has_specks;
    uint32_t group_count, meshlet_count, node_count, instance_count;
    r3d_group *groups;
    r3d_meshlet *meshlets;
    r3d_node *nodes;
    r3d_instance *instances;
    r3d_heap heap;
    /* What `info` and the meshlets point into. */
    r3d_material *materials;
    r3d_names parts, warnings, files, variants;
    r3d_part_link *part_links;
    uint32_t part_link_count;
    r3d_names variant_keys; /* each a group's mapping and a variant */
    uint32_t *variant_materials;
    r3d_table parts_by_name, materials_by_name; /* the first with each printable name */
    void *owned; /* a list of the heap's blocks: meshlet data, names and textures */
    /* Found when it is first needed, so it is the one thing that a const mesh may gain. */
    struct r3d_topology *topology;
    void *topology_blocks; /* a list of the heap's */
    r3d_atomic topology_lock;
    r3d_mesh *self;
    struct r3d_update_plan *update_plan; /* NULL unless it is updatable */
};

/* For its heap and its topology, which have locks. */
static inline r3d_mesh *r3d_mesh_mutable(const r3d_mesh *mesh) { return mesh->self; }

static inline bool r3d_mesh_is_empty(const r3d_mesh *mesh) {
    return !mesh->info.point_count && !mesh->info.line_count && !mesh->info.triangle_count;
}

/* An instance's own part. r3d_next_part steps out from it, and is false past the outermost. */
static inline r3d_part_link r3d_first_part(const r3d_mesh *mesh, const r3d_instance *instance) {
    return (r3d_part_link){instance->part,
                           mesh->part_links ? mesh->nodes[instance->node].outer : 0};
}

static inline bool r3d_next_part(const r3d_mesh *mesh, r3d_part_link *link) {
    if (!link->outer)
        return false;
    *link = mesh->part_links[link->outer - 1];
    return true;
}

/* Whether the flag of an instance's part is set, or that of one that it lies within. `flags` may be
 * NULL. */
static inline bool r3d_is_flagged(const r3d_mesh *mesh, const r3d_instance *instance,
                                  const bool *flags) {
    if (!flags)
        return false;
    r3d_part_link link = r3d_first_part(mesh, instance);
    while (!flags[link.part])
        if (!r3d_next_part(mesh, &link))
            return false;
    return true;
}

bool r3d_is_within(const r3d_mesh *mesh, const r3d_instance *instance, uint32_t part);

/* The index of the material that a variant, which the mesh has, gives a group. */
uint32_t r3d_variant_material(const r3d_mesh *mesh, const r3d_group *group, const char *variant);

/* An empty mesh, whose heap the task then uses. NULL on failure. */
r3d_mesh *r3d_mesh_begin(r3d_task *task, r3d_heap heap, const r3d_threads *threads);
/* Brings what the public calls read up to date. No part or material may be added afterwards. */
bool r3d_mesh_publish(r3d_task *task, r3d_mesh *mesh);
/* Returns the finished mesh. If the task failed, destroys it, passes on the error and returns NULL.
 */
r3d_mesh *r3d_mesh_end(r3d_task *task, r3d_mesh *mesh, r3d_error *error);

/* Hands the mesh a block of its heap, or NULL from a failed allocation. */
bool r3d_mesh_own(r3d_task *task, r3d_mesh *mesh, void *block);

/* These copy the name, made printable, and return the index; or R3D_NONE on failure. */
uint32_t r3d_mesh_add_part(r3d_task *task, r3d_mesh *mesh, const char *name, size_t length);
uint32_t r3d_mesh_add_material(r3d_task *task, r3d_mesh *mesh, const r3d_material *material);

#endif
