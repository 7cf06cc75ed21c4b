/* From a glTF material's texture references to the maps of the mesh's materials. */
#ifndef R3D_LOAD_GLTF_TEXTURES_H
#define R3D_LOAD_GLTF_TEXTURES_H

#include "load/gltf/buffers.h"
#include "load/image_set.h"

/* A slot that waits for its image. */
typedef struct r3d_gltf_binding {
    uint32_t material, image; /* the mesh's, and the file's */
    r3d_slot slot;
} r3d_gltf_binding;

typedef struct r3d_gltf_textures {
    r3d_gltf_buffers *buffers;
    r3d_image_set set;
    uint32_t *references; /* each image's, in the set */
    r3d_gltf_binding *bindings;
    uint32_t binding_count;
} r3d_gltf_textures;

/* Call r3d_gltf_textures_finish in any case. */
bool r3d_gltf_textures_init(r3d_gltf_textures *self, r3d_gltf_buffers *buffers);
void r3d_gltf_textures_finish(r3d_gltf_textures *self);

/* Reads a textureInfo into the map of a slot, with the file's TEXCOORD number as its `uv_set`, and
 * no texture yet. Returns the file's image, or R3D_NONE if there is none. */
uint32_t r3d_gltf_read_map(const r3d_gltf_textures *self, r3d_json_value info, r3d_map *map);
bool r3d_gltf_bind(r3d_gltf_textures *self, r3d_gltf_binding binding);

/* Decodes the images that are bound, as far as the load's scope goes, and fills in the slots.
 * Progress rises to `fraction`. */
bool r3d_gltf_load_textures(r3d_gltf_textures *self, float fraction);

#endif
