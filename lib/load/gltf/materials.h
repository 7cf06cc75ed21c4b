/* A glTF file's materials. Each joins the mesh when a primitive that is drawn first names it. */
#ifndef R3D_LOAD_GLTF_MATERIALS_H
#define R3D_LOAD_GLTF_MATERIALS_H

#include "load/gltf/textures.h"

/* What materials ask of a primitive's vertices. */
typedef struct r3d_gltf_needs {
    uint32_t uv_sets[R3D_UV_SETS]; /* the TEXCOORD number for each of r3d's sets, or R3D_NONE */
    bool tangents, opacities;
} r3d_gltf_needs;

typedef struct r3d_gltf_material {
    bool is_read;
    uint32_t index; /* in the mesh */
    r3d_gltf_needs needs;
} r3d_gltf_material;

typedef struct r3d_gltf_materials {
    r3d_gltf_textures *textures;
    r3d_gltf_material *items; /* the file's, and then the default one */
} r3d_gltf_materials;

bool r3d_gltf_materials_init(r3d_gltf_materials *self, r3d_gltf_textures *textures);

/* Returns the mesh's index for the "material" of an object, or R3D_NONE on failure. Adds what it
 * needs to `needs`. */
uint32_t r3d_gltf_material_of(r3d_gltf_materials *self, r3d_json_value object,
                              r3d_gltf_needs *needs);

#endif
