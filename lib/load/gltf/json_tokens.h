/* A JSON text as a tree of tokens, by way of jsmn. */
#ifndef R3D_LOAD_GLTF_JSON_TOKENS_H
#define R3D_LOAD_GLTF_JSON_TOKENS_H

#include "load/loader.h"

/* A token's number. 0 stands for a value that is absent. */
typedef uint32_t r3d_json_value;
#define R3D_JSON_ROOT 1u

typedef enum r3d_json_type {
    R3D_JSON_ABSENT,
    R3D_JSON_OBJECT,
    R3D_JSON_ARRAY,
    R3D_JSON_STRING,
    R3D_JSON_WORD /* a number, true, false or null */
} r3d_json_type;

/* Its first child is the next token. An object's children are its keys, and each key has one. */
typedef struct r3d_json_token {
    r3d_json_type type;
    uint32_t start, length; /* in the text; of a string, within its quotes */
    uint32_t child_count;
    r3d_json_value parent, next;
} r3d_json_token;

/* Returns a block of the task's heap, or NULL on failure. */
r3d_json_token *r3d_json_tokenize(r3d_loader *loader, const char *text, size_t size);

#endif
