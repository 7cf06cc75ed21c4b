#include "load/obj/indices.h"

static void note_missing(r3d_obj_checks *checks, uint64_t line) {
    if (!checks->first_missing || line < checks->first_missing)
        checks->first_missing = line;
}

static bool make_absolute(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_block *block,
                          uint32_t kind, uint64_t lines) {
    const r3d_obj_list *list = &block->lists[kind - 1];
    for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++) {
        uint32_t *indices = list->indices[a];
        for (size_t i = 0; i < (size_t)list->count * kind; i++) {
            if (indices[i] <= INT32_MAX || indices[i] == R3D_NONE)
                continue;
            indices[i] += block->bases[a] - R3D_OBJ_RELATIVE;
            if (indices[i] <= INT32_MAX)
                continue;
            const uint64_t line = lines + list->lines[i / kind];
            if (a == R3D_POSITIONS)
                return r3d_fail_at(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, line),
                                   "a negative index reaches back past the first vertex");
            indices[i] = R3D_NONE;
            note_missing(checks, line);
        }
    }
    return true;
}

static bool note_forward_indices(r3d_loader *loader, r3d_obj_checks *checks,
                                 const r3d_obj_block *block, uint32_t kind, uint32_t attribute,
                                 uint64_t lines) {
    const r3d_obj_list *list = &block->lists[kind - 1];
    r3d_obj_forward_index **forward = &checks->forward[kind - 1][attribute];
    size_t *count = &checks->counts[kind - 1][attribute];
    uint32_t known = block->bases[attribute] + block->counts[attribute];
    if (*count && (*forward)[*count - 1].index >= known)
        known = (*forward)[*count - 1].index + 1;
    if (block->summaries[kind - 1][attribute].limit <= known)
        return true;
    for (size_t i = 0; i < (size_t)list->count * kind; i++) {
        const uint32_t index = list->indices[attribute][i];
        if (index < known || index == R3D_NONE)
            continue;
        if (!r3d_task_reserve(&loader->task, forward, *count + 1, sizeof **forward))
            return false;
        (*forward)[(*count)++] = (r3d_obj_forward_index){lines + list->lines[i / kind], index};
        known = index + 1;
    }
    return true;
}

bool r3d_obj_check_block(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_block *block,
                         uint64_t lines) {
    for (uint32_t kind = 1; kind <= 3 && block->has_relative; kind++)
        if (!make_absolute(loader, checks, block, kind, lines))
            return false;
    if (block->has_relative)
        r3d_obj_summarize(block);
    if (block->warning_lines[R3D_OBJ_NO_ATTRIBUTE])
        note_missing(checks, lines + block->warning_lines[R3D_OBJ_NO_ATTRIBUTE]);
    for (uint32_t kind = 1; kind <= 3; kind++)
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            if (!note_forward_indices(loader, checks, block, kind, a, lines))
                return false;
    return true;
}

/* The first index of the attribute that is not below `count`; its line is 0 if there is none. */
static r3d_obj_forward_index first_past(const r3d_obj_checks *checks, uint32_t attribute,
                                        uint32_t count) {
    r3d_obj_forward_index first = {0};
    for (uint32_t k = 0; k < 3; k++)
        for (size_t i = 0; i < checks->counts[k][attribute]; i++) {
            const r3d_obj_forward_index next = checks->forward[k][attribute][i];
            if (next.index >= count && (!first.line || next.line < first.line))
                first = next;
        }
    return first;
}

bool r3d_obj_check_end(r3d_loader *loader, r3d_obj_checks *checks) {
    for (r3d_vertex_array a = R3D_POSITIONS; a < R3D_INDEXED_ARRAYS; a++) {
        const uint32_t count = r3d_builder_vertex_count(&loader->builder, a);
        const r3d_obj_forward_index past = first_past(checks, a, count);
        if (past.line && a == R3D_POSITIONS)
            return r3d_fail_at(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, past.line),
                               "vertex %u%s does not exist: the file has %u", past.index + 1,
                               past.index == R3D_MOST_VERTICES ? " or beyond" : "", count);
        if (past.line)
            note_missing(checks, past.line);
    }
    return true;
}

void r3d_obj_checks_finish(r3d_obj_checks *checks, r3d_heap *heap) {
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            r3d_heap_free(heap, checks->forward[k][a]);
}
