/* The bytes of a data URI (RFC 2397). */
#ifndef R3D_LOAD_GLTF_DATA_URI_H
#define R3D_LOAD_GLTF_DATA_URI_H

#include "load/gltf/json.h"

bool r3d_is_data_uri(const r3d_json *json, r3d_json_value uri);
/* The document owns them. Their `data` is NULL on failure. */
r3d_bytes r3d_read_data_uri(r3d_json *json, r3d_json_value uri);

#endif
