/* Draws a glTF file's default scene into the builder: each mesh once, at all of its nodes. */
#ifndef R3D_LOAD_GLTF_SCENE_H
#define R3D_LOAD_GLTF_SCENE_H

#include "load/gltf/accessors.h"
#include "load/gltf/variants.h"

/* Progress rises to `fraction`. */
bool r3d_gltf_read_scene(r3d_gltf_accessors *accessors, const r3d_gltf_variants *variants,
                         float fraction);

#endif
