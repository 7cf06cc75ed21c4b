/* The stages of r3d_mesh_build, each in the file of its name. */
#ifndef R3D_MESH_BUILD_H
#define R3D_MESH_BUILD_H

#include "base/hash.h"
#include "base/sort.h"
#include "mesh/source.h"

/* A block's working memory fits in the second-level cache, and its vertices have 16-bit numbers. */
#define R3D_BLOCK_PRIMITIVES 8192u

/* Neighbouring primitives of one group, which one job turns into meshlets. */
typedef struct r3d_block {
    uint32_t group;
    uint32_t first, count; /* in the build's `order`, where they are in file order */
} r3d_block;

/* The corners of triangles that meet at each position, with equal positions welded. Triangles that
 * are dropped, or have two corners in one place, are left out. */
typedef struct r3d_fans {
    uint32_t *welded;  /* for each position, the first that equals it */
    uint32_t *starts;  /* for each position and one more, where its corners start */
    uint32_t *corners; /* three times the triangle, plus 0, 1 or 2 */
} r3d_fans;

typedef struct r3d_build {
    r3d_task *task;
    r3d_mesh *mesh;
    r3d_source *source;
    bool needs_normals;
    float *positions; /* less the origin; from the groups on, these replace the source's */
    uint32_t *order;  /* primitives' indices, group after group */
    r3d_block *blocks;
    uint32_t block_count;
    r3d_fans fans;
    uint32_t *packed_normals; /* per corner, for triangles with R3D_NEEDS_NORMALS */
    bool has_boundary;        /* some edge has no opposite */
} r3d_build;

bool r3d_build_polygons(r3d_build *build);  /* cuts each fan again, to suit its polygon's shape */
bool r3d_build_two_sided(r3d_build *build); /* cuts faces that lie back to back alike */
bool r3d_build_survey(r3d_build *build);    /* flags, counts, bounds, area and origin */
bool r3d_build_fans(r3d_build *build);      /* for the normals, which free them */
bool r3d_build_normals(r3d_build *build);
bool r3d_build_groups(r3d_build *build); /* groups, and `order` */
bool r3d_build_blocks(r3d_build *build);
bool r3d_build_meshlets(r3d_build *build);
bool r3d_build_closed(r3d_build *build);

/* For the survey, in specks.c. Returns false, and leaves `body` alone, if there are no specks. */
bool r3d_find_body(const r3d_build *build, r3d_box *body);

/* The fraction of the remaining progress that a stage takes. */
static inline float r3d_build_share(const r3d_build *build, float share) {
    return build->task->fraction + (1 - build->task->fraction) * share;
}

/* Twice the area, along the normal. */
static inline r3d_vec3 r3d_triangle_normal(r3d_vec3 a, r3d_vec3 b, r3d_vec3 c) {
    return r3d_vec3_cross(r3d_vec3_sub(b, a), r3d_vec3_sub(c, a));
}

static inline bool r3d_same_position(r3d_vec3 a, r3d_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline uint64_t r3d_hash_position(r3d_vec3 p) {
    const double numbers[3] = {p.x + 0.0, p.y + 0.0, p.z + 0.0}; /* -0 becomes 0 */
    return r3d_hash_bytes(numbers, sizeof numbers);
}

static inline r3d_box r3d_box_empty(void) {
    return (r3d_box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline void r3d_box_add(r3d_box *box, r3d_vec3 p) {
    box->low.x = box->low.x < p.x ? box->low.x : p.x;
    box->low.y = box->low.y < p.y ? box->low.y : p.y;
    box->low.z = box->low.z < p.z ? box->low.z : p.z;
    box->high.x = box->high.x > p.x ? box->high.x : p.x;
    box->high.y = box->high.y > p.y ? box->high.y : p.y;
    box->high.z = box->high.z > p.z ? box->high.z : p.z;
}

/* A direction in 32 bits, by the octahedral map (Cigolle et al. 2014). The axes are exact. */
static inline uint32_t r3d_pack_normal(r3d_vec3 n) {
    const double sum = fabs(n.x) + fabs(n.y) + fabs(n.z);
    const double x = sum > 0 ? n.x / sum : 0, y = sum > 0 ? n.y / sum : 1;
    const double u = n.z < 0 ? copysign(1 - fabs(y), x + 0.0) : x;
    const double v = n.z < 0 ? copysign(1 - fabs(x), y + 0.0) : y;
    return (uint32_t)(u * 32767 + 32767.5) | (uint32_t)(v * 32767 + 32767.5) << 16;
}

/* Not of length 1. */
static inline r3d_vec3 r3d_unpack_normal(uint32_t packed) {
    const double u = (double)(packed & 0xFFFF) - 32767, v = (double)(packed >> 16) - 32767;
    const double z = 32767 - fabs(u) - fabs(v);
    if (z < 0)
        return (r3d_vec3){copysign(32767 - fabs(v), u), copysign(32767 - fabs(u), v), z};
    return (r3d_vec3){u, v, z};
}

#endif
