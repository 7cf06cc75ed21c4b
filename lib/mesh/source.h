/* Geometry as a file or a caller gives it, and the way from there to a mesh. */
#ifndef R3D_MESH_SOURCE_H
#define R3D_MESH_SOURCE_H

#include "mesh/mesh.h"
#include "base/task.h"

/* Indices stay below this, and so do three times the primitives of a kind. */
#define R3D_MOST_VERTICES 1000000000u
#define R3D_MOST_PRIMITIVES 1000000000u

/* Larger coordinates count as not finite: sums of them must fit in a float. */
#define R3D_LARGEST_COORDINATE 1e37

/* A primitive's flags. The low three bits mark the sides that are edges of the polygon. */
enum {
    R3D_OPENS_POLYGON = 1,
    R3D_CLOSES_POLYGON = 4,
    R3D_ALL_EDGES = 7,
    R3D_CONTINUES = 8, /* is of the same polygon as the triangle before */
    R3D_HAS_UVS = 16,
    R3D_NEEDS_NORMALS = 32,
    R3D_DROPPED = 64,
    R3D_TURNS_NORMALS = 128 /* its own point against its winding */
};

/* The flags of triangle i of `count` in a fan. */
static inline uint8_t r3d_fan_flags(size_t i, size_t count) {
    return (uint8_t)(2 | (i == 0 ? R3D_OPENS_POLYGON : R3D_CONTINUES) |
                     (i + 1 == count ? R3D_CLOSES_POLYGON : 0));
}

/* The primitives of one kind. A polygon is given as the fan (0, 1, 2), (0, 2, 3), ... */
typedef struct r3d_primitives {
    uint32_t count;
    uint32_t *positions; /* an index per corner */
    /* For triangles, an index per corner; one past the end of its array means none. NULL stands
     * for the same indices as the positions', which saves most scans two thirds of the memory. */
    uint32_t *uvs, *normals;
    uint8_t *flags;
} r3d_primitives;

#define R3D_SMOOTH_OFF 0u
#define R3D_SMOOTH_BY_ANGLE UINT32_MAX

/* The next `count` primitives of a kind. */
typedef struct r3d_run {
    r3d_primitive kind;
    uint32_t count, part, material;
    uint32_t smoothing; /* a smoothing group, or R3D_SMOOTH_... */
} r3d_run;

/* Every array is a block of the task's heap. Zeroed, it is empty. */
typedef struct r3d_source {
    uint32_t position_count, normal_count, uv_count, run_count;
    r3d_vec3 *positions;
    float *colors;           /* three per position, or NULL */
    float *normals;          /* three each, of any length; zero and not finite mean none */
    float *uvs;              /* two each */
    r3d_primitives lists[3]; /* points, lines, triangles */
    r3d_run *runs;
    float crease_degrees; /* 0 for the default */
    bool doubts_normals;  /* turn round those that point against their triangle's winding */
    bool skips_culling;   /* no cones, and never closed */
} r3d_source;

static inline bool r3d_position_is_usable(r3d_vec3 p) {
    return fabs(p.x) <= R3D_LARGEST_COORDINATE && fabs(p.y) <= R3D_LARGEST_COORDINATE &&
           fabs(p.z) <= R3D_LARGEST_COORDINATE;
}

/* Appends a run, or lengthens the last. A part or material of R3D_NONE passes on its failure. */
bool r3d_source_add_run(r3d_task *task, r3d_source *source, r3d_run run);
void r3d_source_finish(r3d_heap *heap, r3d_source *source);

/* An empty mesh, whose heap the task then uses. NULL on failure. */
r3d_mesh *r3d_mesh_begin(r3d_task *task, r3d_heap heap, const r3d_threads *threads);
/* Makes the groups and meshlets, and empties `source`. Primitives at unusable positions
 * are left out, which may leave none. Progress rises to 1. */
bool r3d_mesh_build(r3d_task *task, r3d_mesh *mesh, r3d_source *source);
/* Returns the finished mesh. If the task failed, destroys it, passes on the error and returns NULL.
 */
r3d_mesh *r3d_mesh_end(r3d_task *task, r3d_mesh *mesh, r3d_error *error);

/* Hands the mesh a block of its heap, or NULL from a failed allocation. Frees it on failure. */
bool r3d_mesh_own(r3d_task *task, r3d_mesh *mesh, void *block);

/* These copy the name, made printable, and return the index; or R3D_NONE on failure. */
uint32_t r3d_mesh_add_part(r3d_task *task, r3d_mesh *mesh, const char *name, size_t length);
uint32_t r3d_mesh_add_material(r3d_task *task, r3d_mesh *mesh, const r3d_material *material);

#endif
