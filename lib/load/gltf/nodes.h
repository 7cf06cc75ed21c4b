/* A glTF file's nodes: where each is, whether the default scene shows it, and its part. */
#ifndef R3D_LOAD_GLTF_NODES_H
#define R3D_LOAD_GLTF_NODES_H

#include "load/gltf/document.h"

typedef struct r3d_gltf_node {
    r3d_mat4 world;
    uint32_t parent; /* or R3D_NONE */
    uint32_t depth;  /* from 1; 0 until it has been placed */
    uint32_t link;   /* as the `outer` of what lies within it; R3D_NONE until that is asked for */
    bool is_in_scene, is_hidden;
} r3d_gltf_node;

/* The document owns them. NULL on failure. */
r3d_gltf_node *r3d_gltf_read_nodes(r3d_gltf_document *document);

/* The part of a node that draws a mesh of this name: by its own name, or else the mesh's, or else
 * that of the nearest node above it that has one. The mesh gains the parts that this takes. `index`
 * is R3D_NONE for a mesh that is drawn with no node. */
r3d_part_link r3d_gltf_part_of(r3d_gltf_document *document, r3d_gltf_node *nodes, uint32_t index,
                               const char *mesh_name);

/* Scales, then turns, then moves. The quaternion is x, y, z and w. */
r3d_mat4 r3d_gltf_transform(const double translation[3], const double rotation[4],
                            const double scale[3]);
/* Of the 16 numbers of a matrix, whose last row is taken to be 0, 0, 0, 1. */
r3d_mat4 r3d_gltf_affine(const double numbers[16]);

#endif
