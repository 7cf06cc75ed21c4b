/* A glTF primitive's vertices, with its morph targets and its skin at rest. */
#ifndef R3D_LOAD_GLTF_VERTICES_H
#define R3D_LOAD_GLTF_VERTICES_H

#include "load/gltf/accessors.h"
#include "load/gltf/materials.h"

/* How one node shapes a mesh. */
typedef struct r3d_gltf_pose {
    r3d_json_value weights; /* of the morph targets; or absent */
    /* With a skin, vertices are moved into the scene: by these, or else by `world`. */
    const r3d_mat4 *joints, *world;
    uint32_t joint_count;
} r3d_gltf_pose;

typedef struct r3d_gltf_vertex_request {
    r3d_json_value primitive;
    const r3d_gltf_accessor *positions;
    const r3d_gltf_pose *pose;
    r3d_gltf_needs needs;
    bool are_faces;
    const uint32_t *elements; /* which of the accessors' to take; NULL for the first `count` */
    uint32_t count;
} r3d_gltf_vertex_request;

typedef struct r3d_gltf_vertex_result {
    uint32_t omits;   /* as in r3d_run */
    bool is_mirrored; /* by the skin */
} r3d_gltf_vertex_result;

/* Appends them to the builder's open geometry. */
bool r3d_gltf_add_vertices(r3d_gltf_accessors *accessors, const r3d_gltf_vertex_request *request,
                           r3d_gltf_vertex_result *result);

#endif
