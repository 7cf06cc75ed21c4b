/* A glTF file's buffers and buffer views. Each is read when it is first asked for. */
#ifndef R3D_LOAD_GLTF_BUFFERS_H
#define R3D_LOAD_GLTF_BUFFERS_H

#include "load/gltf/document.h"
#include "load/input.h"

typedef struct r3d_gltf_view {
    r3d_bytes bytes;
    uint64_t stride; /* 0 if its elements are packed */
    bool holds_image;
} r3d_gltf_view;

typedef struct r3d_gltf_buffers {
    r3d_gltf_document *document;
    r3d_bytes binary_chunk; /* of a .glb file; else its `data` is NULL */
    r3d_bytes *buffers;
    r3d_gltf_view *views;
    r3d_names paths; /* of `files`, so that no file is held twice */
    r3d_input *files;
    uint64_t size;          /* of all that has been read or decompressed */
    uint64_t stored, spent; /* the bytes of the buffers, and of what has been made of them */
} r3d_gltf_buffers;

/* Call r3d_gltf_buffers_finish in any case. */
bool r3d_gltf_buffers_init(r3d_gltf_buffers *self, r3d_gltf_document *document,
                           r3d_bytes binary_chunk);
void r3d_gltf_buffers_finish(r3d_gltf_buffers *self);

/* The view that an object's "bufferView" names. NULL on failure. */
r3d_gltf_view *r3d_gltf_view_of(r3d_gltf_buffers *self, r3d_json_value object);

/* Any number of views and accessors may name the same bytes. So before `object` costs so many bytes
 * of memory or of reading, this checks that all such costs stay in proportion to the buffers. */
bool r3d_gltf_spend(r3d_gltf_buffers *self, r3d_json_value object, uint64_t bytes);

/* Adds the files of the buffers that were not read to the mesh's. */
bool r3d_gltf_list_buffers(r3d_gltf_buffers *self);

#endif
