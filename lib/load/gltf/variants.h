/* KHR_materials_variants. */
#ifndef R3D_LOAD_GLTF_VARIANTS_H
#define R3D_LOAD_GLTF_VARIANTS_H

#include "load/gltf/materials.h"

typedef struct r3d_gltf_variants {
    r3d_gltf_materials *materials;
    uint32_t count;
    uint32_t *numbers; /* in the mesh; R3D_NONE for those that the load leaves out */
    bool is_fixed;     /* it keeps only one, which then also stands in for the default */
} r3d_gltf_variants;

/* Gives the mesh their names. */
bool r3d_gltf_variants_init(r3d_gltf_variants *self, r3d_gltf_materials *materials);

/* Sets a primitive's `material` and `mapping`, and adds what all its materials need to `needs`. */
bool r3d_gltf_choose_materials(const r3d_gltf_variants *self, r3d_json_value primitive,
                               r3d_run *run, r3d_gltf_needs *needs);

#endif
