/* A glTF file's JSON: its arrays of objects, the indices between them, and its extensions. */
#ifndef R3D_LOAD_GLTF_DOCUMENT_H
#define R3D_LOAD_GLTF_DOCUMENT_H

#include "load/gltf/json.h"

/* Follows a version that is not read. */
#define R3D_GLTF_1_HINT                                                                            \
    ", and r3d reads only glTF 2; `gltf-pipeline -i IN -o OUT.glb` converts version 1"

typedef enum r3d_gltf_table {
    R3D_GLTF_ACCESSORS,
    R3D_GLTF_BUFFERS,
    R3D_GLTF_BUFFER_VIEWS,
    R3D_GLTF_IMAGES,
    R3D_GLTF_MATERIALS,
    R3D_GLTF_MESHES,
    R3D_GLTF_NODES,
    R3D_GLTF_SAMPLERS,
    R3D_GLTF_SCENES,
    R3D_GLTF_SKINS,
    R3D_GLTF_TEXTURES,
    R3D_GLTF_TABLES
} r3d_gltf_table;

typedef struct r3d_gltf_document {
    r3d_json json;
    uint32_t counts[R3D_GLTF_TABLES];
    r3d_json_value *items[R3D_GLTF_TABLES];
} r3d_gltf_document;

/* `text` must outlive the document. Call r3d_gltf_close in any case. */
bool r3d_gltf_open(r3d_gltf_document *document, r3d_loader *loader, r3d_bytes text);
void r3d_gltf_close(r3d_gltf_document *document);

/* Refuses a file that needs what r3d lacks. */
bool r3d_gltf_check_extensions(r3d_gltf_document *document);
bool r3d_gltf_refuse_draco(const r3d_json *json, r3d_json_value place);

/* An index into a table; or R3D_NONE if the value is absent, or wrong. */
uint32_t r3d_gltf_index(const r3d_gltf_document *document, r3d_json_value value,
                        r3d_gltf_table table);

static inline r3d_json_value r3d_gltf_item(const r3d_gltf_document *document, r3d_gltf_table table,
                                           uint32_t index) {
    return index == R3D_NONE ? 0 : document->items[table][index];
}

/* The object that a member of another points to. */
r3d_json_value r3d_gltf_follow(const r3d_gltf_document *document, r3d_json_value object,
                               const char *key, r3d_gltf_table table);
r3d_json_value r3d_gltf_extension(const r3d_json *json, r3d_json_value object, const char *name);
/* An object's name, which the document owns; or "". */
const char *r3d_gltf_name(r3d_json *json, r3d_json_value object);

/* Members that have defaults. */
double r3d_gltf_number(const r3d_json *json, r3d_json_value object, const char *key, double usual);
uint64_t r3d_gltf_count(const r3d_json *json, r3d_json_value object, const char *key,
                        uint64_t usual);

#endif
