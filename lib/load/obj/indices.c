#include "load/obj/indices.h"

static bool make_absolute(r3d_loader *loader, r3d_obj_block *block, uint32_t kind) {
    const r3d_obj_list *list = &block->lists[kind - 1];
    for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++) {
        uint32_t *indices = list->indices[a];
        for (size_t i = 0; i < (size_t)list->count * kind; i++) {
            if (indices[i] <= INT32_MAX || indices[i] == R3D_NONE)
                continue;
            indices[i] += block->bases[a] - R3D_OBJ_RELATIVE;
            if (indices[i] <= INT32_MAX)
                continue;
            const uint32_t line = list->lines[i / kind];
            if (a == R3D_POSITIONS)
                return r3d_fail_at(loader, R3D_ERROR_FORMAT,
                                   r3d_model_line(loader, block->line_base + line),
                                   "a negative index reaches back past the first vertex");
            indices[i] = R3D_NONE;
            r3d_obj_keep_first_line(&block->warning_lines[R3D_OBJ_NO_ATTRIBUTE], line);
        }
    }
    return true;
}

static bool note_forward_indices(r3d_loader *loader, r3d_obj_checks *checks,
                                 const r3d_obj_block *block, uint32_t kind, uint32_t attribute) {
    const r3d_obj_list *list = &block->lists[kind - 1];
    const uint32_t count = block->bases[attribute] + block->counts[attribute];
    uint32_t *limit = &checks->limits[kind - 1][attribute];
    *limit = count > *limit ? count : *limit;
    /* The block's largest index ends this. */
    for (size_t i = 0; *limit < block->summaries[kind - 1][attribute].limit; i++) {
        const uint32_t index = list->indices[attribute][i];
        if (index < *limit || index == R3D_NONE)
            continue;
        r3d_obj_forward_index *forward = r3d_task_extend(
            &loader->task, &checks->forward, &checks->forward_count, 1, sizeof *forward);
        if (!forward)
            return false;
        *forward =
            (r3d_obj_forward_index){block->line_base + list->lines[i / kind], index, attribute};
        *limit = index + 1;
    }
    return true;
}

bool r3d_obj_check_block(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_block *block) {
    for (uint32_t kind = 1; kind <= 3 && block->has_relative; kind++)
        if (!make_absolute(loader, block, kind))
            return false;
    if (block->has_relative)
        r3d_obj_summarize(block);
    for (uint32_t kind = 1; kind <= 3; kind++)
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            if (!note_forward_indices(loader, checks, block, kind, a))
                return false;
    return true;
}

bool r3d_obj_check_end(r3d_loader *loader, const r3d_obj_checks *checks, uint64_t *first_missing) {
    const r3d_obj_forward_index *first = NULL;
    for (uint32_t i = 0; i < checks->forward_count; i++) {
        const r3d_obj_forward_index *next = &checks->forward[i];
        if (next->index < r3d_builder_vertex_count(&loader->builder, next->attribute))
            continue;
        if (next->attribute != R3D_POSITIONS)
            r3d_obj_keep_first_line(first_missing, next->line);
        else if (!first || next->line < first->line)
            first = next;
    }
    return !first || r3d_fail_at(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, first->line),
                                 "vertex %u%s does not exist: the file has %u", first->index + 1,
                                 first->index == R3D_MOST_VERTICES ? " or beyond" : "",
                                 r3d_builder_vertex_count(&loader->builder, R3D_POSITIONS));
}
