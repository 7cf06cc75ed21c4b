#include "load/obj/obj_store.h"

static bool no_memory(r3d_obj_parser *p) {
    p->piece->error.code = R3D_ERROR_MEMORY;
    return false;
}

bool r3d_obj_reserve(r3d_obj_parser *p, void *array, size_t count, size_t size) {
    return r3d_array_reserve(p->heap, array, count, size) || no_memory(p);
}

void r3d_obj_note(r3d_obj_parser *p, r3d_obj_defect defect) {
    if (!p->piece->defects[defect])
        p->piece->defects[defect] = p->line;
}

bool r3d_obj_widen_vertices(r3d_obj_parser *p, uint32_t attribute) {
    r3d_obj_piece *piece = p->piece;
    const uint32_t count = 2 * piece->capacities[attribute] + 64;
    const bool done =
        count < R3D_MOST_VERTICES &&
        (attribute == R3D_OBJ_POSITION
             ? r3d_obj_reserve(p, &piece->positions, count, sizeof(r3d_vec3))
         : attribute == R3D_OBJ_UV ? r3d_obj_reserve(p, &piece->uvs, count, 2 * sizeof(float))
                                   : r3d_obj_reserve(p, &piece->normals, count, 3 * sizeof(float)));
    piece->capacities[attribute] = done ? count : piece->capacities[attribute];
    return done || no_memory(p);
}

bool r3d_obj_add_color(r3d_obj_parser *p, const double *rgb) {
    r3d_obj_piece *piece = p->piece;
    const size_t count = piece->counts[R3D_OBJ_POSITION];
    if (3 * count * sizeof(float) > r3d_heap_block_size(piece->colors) &&
        !r3d_obj_reserve(p, &piece->colors, count, 3 * sizeof(float)))
        return false;
    for (size_t i = 3 * (size_t)piece->color_count; i < 3 * count; i++)
        piece->colors[i] = i < 3 * count - 3 ? NAN : r3d_to_float(rgb[i % 3]);
    piece->color_count = (uint32_t)count;
    if (rgb[0] < -0.01 || rgb[1] < -0.01 || rgb[2] < -0.01)
        r3d_obj_note(p, R3D_OBJ_NOT_COLORS);
    return true;
}

bool r3d_obj_widen_list(r3d_obj_parser *p, r3d_obj_list *list, uint32_t kind) {
    const uint32_t count = 2 * list->capacity + 64;
    bool done = count < R3D_MOST_PRIMITIVES && r3d_obj_reserve(p, &list->flags, count, 1) &&
                r3d_obj_reserve(p, &list->lines, count, sizeof *list->lines);
    for (uint32_t a = 0; done && a < R3D_OBJ_ATTRIBUTES; a++)
        done = r3d_obj_reserve(p, &list->indices[a], count, kind * sizeof(uint32_t));
    list->capacity = done ? count : list->capacity;
    return done || no_memory(p);
}

void r3d_obj_empty(r3d_obj_piece *piece) {
    for (uint32_t i = 0; i < 3; i++)
        piece->counts[i] = piece->lists[i].count = 0;
    piece->color_count = 0;
    piece->paint_count = piece->statement_count = piece->string_size = 0;
    piece->has_relative = false;
    piece->error.code = R3D_OK;
    memset(piece->defects, 0, sizeof piece->defects);
}

void r3d_obj_piece_finish(r3d_obj_piece *piece, r3d_heap *heap) {
    void *const blocks[] = {piece->positions, piece->uvs,        piece->normals, piece->colors,
                            piece->paint,     piece->statements, piece->strings};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        r3d_heap_free(heap, blocks[i]);
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t a = 0; a < R3D_OBJ_ATTRIBUTES; a++)
            r3d_heap_free(heap, piece->lists[i].indices[a]);
        r3d_heap_free(heap, piece->lists[i].flags);
        r3d_heap_free(heap, piece->lists[i].lines);
    }
}
