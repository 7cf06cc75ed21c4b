/* Reading a JSON document's values. A value of the wrong type fails the load with a message that
 * names its place, and reads as if it were absent; so a run of calls needs one check at its end. */
#ifndef R3D_LOAD_GLTF_JSON_H
#define R3D_LOAD_GLTF_JSON_H

#include "load/gltf/json_tokens.h"

typedef struct r3d_json {
    r3d_loader *loader;
    const char *text;
    const r3d_json_token *tokens;
    void *owned; /* a list of the heap's blocks, which last as long as the document */
} r3d_json;

static inline bool r3d_json_is_sound(const r3d_json *json) {
    return !json->loader->task.error.code;
}

/* Hands the document a block of the heap, and returns it. NULL stays NULL. */
void *r3d_json_own(r3d_json *json, void *block);
/* Zeroed; or NULL, if this or anything before has failed. */
void *r3d_json_alloc(r3d_json *json, uint64_t count, size_t size);

/* The message follows the value's place, such as "accessors[3].count". The first returns false,
 * and the second warns once of each message. */
bool r3d_json_fail(const r3d_json *json, r3d_status code, r3d_json_value value, const char *format,
                   ...) R3D_PRINTF(4, 5);
void r3d_json_warn(const r3d_json *json, r3d_json_value value, const char *format, ...)
    R3D_PRINTF(3, 4);

/* Absent if the object is, or lacks the key, or holds null. */
r3d_json_value r3d_json_member(const r3d_json *json, r3d_json_value object, const char *key);
/* The same, but fails the load if the object is there and the member is not. */
r3d_json_value r3d_json_required(const r3d_json *json, r3d_json_value object, const char *key);

/* An array's length, its first item, and the item after one. They are 0 at the end. */
uint32_t r3d_json_length(const r3d_json *json, r3d_json_value array);
r3d_json_value r3d_json_first(const r3d_json *json, r3d_json_value array);
static inline r3d_json_value r3d_json_next(const r3d_json *json, r3d_json_value item) {
    return json->tokens[item].next;
}

/* These give `usual` for an absent value. A number is within 1e37, and a count is a whole number
 * from 0 to 2^48. */
double r3d_json_number(const r3d_json *json, r3d_json_value value, double usual);
uint64_t r3d_json_count(const r3d_json *json, r3d_json_value value, uint64_t usual);
bool r3d_json_flag(const r3d_json *json, r3d_json_value value, bool usual);
/* Reads an array of at least `count` numbers. If it is absent, `numbers` stay as they are. */
void r3d_json_numbers(const r3d_json *json, r3d_json_value array, double *numbers, uint32_t count);

/* As it is written. */
r3d_bytes r3d_json_source(const r3d_json *json, r3d_json_value value);
bool r3d_json_is(const r3d_json *json, r3d_json_value value, const char *text);
/* A string with its escapes undone, which the document owns; or "". */
const char *r3d_json_text(r3d_json *json, r3d_json_value value);

#endif
