/* glTF 2.0, as JSON text or as a binary .glb file. */
#ifndef R3D_LOAD_GLTF_GLTF_H
#define R3D_LOAD_GLTF_GLTF_H

#include "load/format.h"

extern const r3d_format r3d_gltf_format;

#endif
