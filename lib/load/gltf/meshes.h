/* A glTF mesh's primitives, as one geometry of the builder. */
#ifndef R3D_LOAD_GLTF_MESHES_H
#define R3D_LOAD_GLTF_MESHES_H

#include "load/gltf/variants.h"
#include "load/gltf/vertices.h"

typedef struct r3d_gltf_mesh_size {
    uint64_t counts[3]; /* of points, lines and triangles */
    uint64_t primitives;
} r3d_gltf_mesh_size;

/* Checks the accessors of its positions and indices, and reads none of their elements. */
r3d_gltf_mesh_size r3d_gltf_measure_mesh(r3d_gltf_accessors *accessors, r3d_json_value mesh);

/* The box of the vertices that its primitives list, drawn or not. It leaves out primitives with
 * morph targets, and unless `of_all`, those that have corners enough to draw every vertex. */
r3d_box r3d_gltf_listed_box(r3d_gltf_accessors *accessors, r3d_json_value mesh, bool of_all);

/* Returns the geometry's number, or R3D_NONE on failure. Progress rises to `fraction`. */
uint32_t r3d_gltf_build_mesh(r3d_gltf_accessors *accessors, const r3d_gltf_variants *variants,
                             r3d_json_value mesh, const r3d_gltf_pose *pose, float fraction);

#endif
