/* What the two ways of parsing a line share: the r3d_obj_parser, and how it fills its piece. */
#ifndef R3D_LOAD_OBJ_STORE_H
#define R3D_LOAD_OBJ_STORE_H

#include "load/obj/obj.h"

enum { R3D_OBJ_MOST_NUMBERS = 8 }; /* that are read of one vertex */

typedef struct r3d_obj_parser {
    r3d_obj_piece *piece;
    const r3d_chunk *chunk;
    r3d_heap *heap;
    r3d_scanner scanner;
    uint64_t line; /* where the statement starts */
} r3d_obj_parser;

void r3d_obj_empty(r3d_obj_piece *piece);
void r3d_obj_note(r3d_obj_parser *p, r3d_obj_defect defect);

/* These return false, and set the piece's error, if memory ran out. */
bool r3d_obj_reserve(r3d_obj_parser *p, void *array, size_t count, size_t size);
bool r3d_obj_widen_vertices(r3d_obj_parser *p, uint32_t attribute);
bool r3d_obj_widen_list(r3d_obj_parser *p, r3d_obj_list *list, uint32_t kind);
bool r3d_obj_add_color(r3d_obj_parser *p, const double *rgb); /* to the last position */

/* `numbers` are within a float's range or NaN, and at least as many as the attribute needs. */
static inline bool r3d_obj_add_vertex(r3d_obj_parser *p, uint32_t attribute, const double *numbers,
                                      uint32_t count) {
    r3d_obj_piece *piece = p->piece;
    if (piece->counts[attribute] == piece->capacities[attribute] &&
        !r3d_obj_widen_vertices(p, attribute))
        return false;
    const size_t index = piece->counts[attribute]++;
    if (attribute == R3D_OBJ_POSITION) {
        piece->positions[index] = r3d_vec3_make(numbers[0], numbers[1], numbers[2]);
        return count < 6 || r3d_obj_add_color(p, numbers + 3);
    }
    float *out = attribute == R3D_OBJ_UV ? piece->uvs + 2 * index : piece->normals + 3 * index;
    out[0] = (float)numbers[0];
    out[1] = (float)numbers[1];
    if (attribute == R3D_OBJ_NORMAL)
        out[2] = (float)numbers[2];
    return true;
}

/* Reads vertices and faces in their usual spelling. Returns the first line that it is unsure of. */
const char *r3d_obj_read_quickly(r3d_obj_parser *p, const char *at);

#endif
