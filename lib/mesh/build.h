/* What the stages share that turn one geometry into meshlets. builder.c names them in order,
 * and frees the task's scratch after each. */
#ifndef R3D_MESH_BUILD_H
#define R3D_MESH_BUILD_H

#include "base/box.h"
#include "base/matrix.h"
#include "mesh/geometry.h"
#include "mesh/mesh.h"

typedef struct r3d_cloud_stages r3d_cloud_stages;

typedef struct r3d_build_options {
    float crease_degrees; /* 0 for the default */
    bool orients_normals; /* flip those that point against their triangle's winding */
    bool skips_culling;   /* no cones, and never closed */
    bool keeps_indices;   /* each meshlet ends in its vertices' indices into the positions */
    /* Makes a cloud of the geometry, which is one run of points, a vertex each, in order. */
    const r3d_cloud_stages *cloud;
} r3d_build_options;

/* A geometry that has been built, for nodes to draw. All is in its own coordinates. */
typedef struct r3d_prototype {
    uint32_t first_group, group_count;
    uint32_t counts[3]; /* of points, lines and triangles */
    double area;
    r3d_box bounds;
    r3d_box body;     /* less any specks that lie far from the rest */
    float point_size; /* the largest of a cloud's */
    r3d_vec3 origin;  /* of its meshlets' coordinates */
    bool has_specks, closed;
} r3d_prototype;

static inline uint32_t r3d_prototype_primitives(const r3d_prototype *prototype) {
    return prototype->counts[0] + prototype->counts[1] + prototype->counts[2];
}

/* A block's working memory fits in the second-level cache, and its vertices have 16-bit numbers. */
#define R3D_BLOCK_PRIMITIVES 8192u

/* Neighbouring primitives of one group, which one job turns into meshlets. */
typedef struct r3d_block {
    uint32_t group;
    uint32_t first, count; /* in the build's `order`, where they are in file order */
} r3d_block;

typedef struct r3d_build {
    r3d_task *task;
    r3d_mesh *mesh;
    r3d_geometry *geometry;
    r3d_prototype *prototype;
    r3d_build_options options;
    uint32_t number;               /* of the geometry */
    const uint32_t *first_sources; /* for each kind, the primitives of earlier geometries */
    float last_fraction;           /* of the progress */
    bool needs_normals;
    uint32_t *packed_normals; /* per corner, for triangles with R3D_NEEDS_NORMALS */
    float *positions;         /* less the origin; from the groups on, these replace the doubles */
    uint32_t *order;          /* primitives' indices, group after group */
    r3d_block *blocks;
    uint32_t block_count;
    bool has_boundary; /* some edge has no opposite */
} r3d_build;

/* What differs for a cloud. They are handed in, so that an app which makes none links none. */
struct r3d_cloud_stages {
    uint32_t (*attributes_of)(const r3d_geometry *geometry);
    bool (*build_meshlets)(r3d_build *build);
    /* Once the mesh has its nodes, if there is more than one. */
    bool (*join)(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *pieces, uint32_t count);
};

/* The progress at the end of a stage that takes this share of what is left. */
static inline float r3d_build_share(const r3d_build *build, float share) {
    return build->task->fraction + (build->last_fraction - build->task->fraction) * share;
}

#endif
