/* Cutting meshlets with one plane. */
#ifndef R3D_SCENE_SLICE_H
#define R3D_SCENE_SLICE_H

#include "mesh/meshlet_writer.h"
#include "mesh/topology.h"
#include "scene/object.h"

/* A section plane in the coordinates of an instance's meshlets. */
typedef struct r3d_knife {
    r3d_vec3 normal; /* of length 1, unless the instance is squashed flat along it */
    double distance;
    double rounding; /* what is this near to it lies in it, and stays */
} r3d_knife;

r3d_knife r3d_knife_of(r3d_section_plane plane, const r3d_object *object,
                       const r3d_instance *instance);

/* Above 0 for what is removed. */
static inline double r3d_knife_height(const r3d_knife *knife, r3d_vec3 point) {
    const double height = r3d_vec3_dot(knife->normal, point) - knife->distance;
    return fabs(height) > knife->rounding ? height : 0;
}

typedef enum r3d_fate { R3D_KEPT, R3D_STRADDLES, R3D_REMOVED } r3d_fate;

static inline r3d_fate r3d_fate_of_box(const r3d_knife *knife, r3d_vec3 center, r3d_vec3 extent) {
    const r3d_vec3 n = knife->normal;
    const double height = r3d_vec3_dot(n, center) - knife->distance,
                 reach = r3d_vec3_dot((r3d_vec3){fabs(n.x), fabs(n.y), fabs(n.z)}, extent);
    return height + reach < knife->rounding / 2   ? R3D_KEPT
           : height - reach > 2 * knife->rounding ? R3D_REMOVED
                                                  : R3D_STRADDLES;
}

r3d_fate r3d_fate_of_meshlet(const r3d_knife *knife, const r3d_meshlet *meshlet);

typedef enum r3d_role {
    R3D_ROLE_OWN, /* the instance's own primitives, or what a cut has left of them */
    R3D_ROLE_CAP,
    R3D_ROLE_RIM,    /* the lines along which faces were cut */
    R3D_ROLE_OUTLINE /* the instance's whole meshlets, of which only the feature edges are drawn */
} r3d_role;

/* Meshlets that are drawn in an instance's place, with its material. */
typedef struct r3d_slice_run {
    const r3d_instance *instance;
    const r3d_meshlet *meshlets;
    r3d_group group; /* its `first_meshlet` means nothing */
    r3d_role role;
} r3d_slice_run;

/* Where the plane meets a triangle. Seen from the side that is removed, a solid is on its left. */
typedef struct r3d_segment {
    float ends[2][3];
    float color[3]; /* of the vertices, if they have one */
    uint32_t source, shell;
    uint32_t instance;
} r3d_segment;

typedef struct r3d_sliced {
    r3d_slice_run rest, rim; /* either may be empty */
    r3d_segment *segments;
    uint32_t segment_count;
} r3d_sliced;

/* Cuts `sliced->rest`, and fills in the rest of a struct that is otherwise zeroed. `shells` are
 * needed only for triangles. If memory runs out, the arena is marked. */
void r3d_slice_run_with(r3d_sliced *sliced, const r3d_knife *knife, const r3d_mesh *mesh,
                        const r3d_shells *shells, bool needs_rim, r3d_cursor *cursor);

/* Makes the run hold what the writer has made. */
static inline void r3d_run_take(r3d_slice_run *run, r3d_meshlet_writer *writer) {
    r3d_meshlet_writer_flush(writer);
    run->meshlets = writer->meshlets;
    run->group.meshlet_count = writer->meshlet_count;
    run->group.primitive_count = writer->primitive_count;
}

#endif
