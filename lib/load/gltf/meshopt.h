/* EXT_meshopt_compression, by way of meshoptimizer. */
#ifndef R3D_LOAD_GLTF_MESHOPT_H
#define R3D_LOAD_GLTF_MESHOPT_H

#include "load/gltf/document.h"

/* `extension` is a buffer view's, and `packed` the bytes that it names. The document owns the
 * result, whose `data` is NULL on failure. */
r3d_bytes r3d_gltf_decompress(r3d_json *json, r3d_json_value extension, r3d_bytes packed);

#endif
