/* Checks an OBJ file's indices. Some exporters write faces before their vertices, so an index that
 * is too large for now is only noted, and judged at the end. */
#include "load/obj/obj.h"

static uint32_t reach_of(const uint32_t *indices, size_t count) {
    int32_t reaches[8] = {0}, reach = 0; /* side by side, which compilers turn into vectors */
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        for (size_t k = 0; k < 8; k++) {
            const int32_t next = (int32_t)(indices[i + k] + 1);
            reaches[k] = reaches[k] > next ? reaches[k] : next;
        }
    for (size_t k = 0; k < 8; k++, i++) {
        const int32_t next = i < count ? (int32_t)(indices[i] + 1) : 0;
        reach = reach > next ? reach : next;
        reach = reach > reaches[k] ? reach : reaches[k];
    }
    return (uint32_t)reach;
}

void r3d_obj_summarize(r3d_obj_piece *piece) {
    memset(piece->summaries, 0, sizeof piece->summaries);
    for (uint32_t k = 0; k < 3; k++) {
        const size_t count = (size_t)piece->lists[k].count * (k + 1);
        uint32_t *const *indices = piece->lists[k].indices;
        r3d_obj_summary *summaries = piece->summaries[k];
        for (uint32_t a = 0; count && a < R3D_OBJ_ATTRIBUTES; a++) {
            summaries[a].differs =
                a && memcmp(indices[a], indices[0], count * sizeof(uint32_t)) != 0;
            summaries[a].reach =
                !a || summaries[a].differs ? reach_of(indices[a], count) : summaries[0].reach;
        }
    }
}

static void note_missing(r3d_obj_checks *checks, uint64_t line) {
    if (!checks->first_missing || line < checks->first_missing)
        checks->first_missing = line;
}

static bool make_absolute(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_piece *piece,
                          uint32_t kind, uint64_t lines) {
    const r3d_obj_list *list = &piece->lists[kind - 1];
    for (uint32_t a = 0; a < R3D_OBJ_ATTRIBUTES; a++) {
        uint32_t *indices = list->indices[a];
        for (size_t i = 0; i < (size_t)list->count * kind; i++) {
            if (indices[i] <= INT32_MAX || indices[i] == R3D_NONE)
                continue;
            indices[i] += piece->bases[a] - R3D_OBJ_RELATIVE;
            if (indices[i] <= INT32_MAX)
                continue;
            const uint64_t line = lines + list->lines[i / kind];
            if (a == R3D_OBJ_POSITION)
                return r3d_refuse(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, line),
                                  "a negative index reaches back past the first vertex");
            indices[i] = R3D_NONE;
            note_missing(checks, line);
        }
    }
    return true;
}

static bool note_reaches(r3d_loader *loader, r3d_obj_checks *checks, const r3d_obj_piece *piece,
                         uint32_t kind, uint32_t attribute, uint64_t lines) {
    const r3d_obj_list *list = &piece->lists[kind - 1];
    r3d_obj_reach **reaches = &checks->reaches[kind - 1][attribute];
    size_t *count = &checks->counts[kind - 1][attribute];
    uint32_t known = piece->bases[attribute] + piece->counts[attribute];
    if (*count && (*reaches)[*count - 1].index >= known)
        known = (*reaches)[*count - 1].index + 1;
    if (piece->summaries[kind - 1][attribute].reach <= known)
        return true;
    for (size_t i = 0; i < (size_t)list->count * kind; i++) {
        const uint32_t index = list->indices[attribute][i];
        if (index < known || index == R3D_NONE)
            continue;
        if (!r3d_task_reserve(&loader->task, reaches, *count + 1, sizeof **reaches))
            return false;
        (*reaches)[(*count)++] = (r3d_obj_reach){lines + list->lines[i / kind], index};
        known = index + 1;
    }
    return true;
}

bool r3d_obj_check_piece(r3d_loader *loader, r3d_obj_checks *checks, r3d_obj_piece *piece,
                         uint64_t lines) {
    for (uint32_t kind = 1; kind <= 3 && piece->has_relative; kind++)
        if (!make_absolute(loader, checks, piece, kind, lines))
            return false;
    if (piece->has_relative)
        r3d_obj_summarize(piece);
    if (piece->defects[R3D_OBJ_NO_ATTRIBUTE])
        note_missing(checks, lines + piece->defects[R3D_OBJ_NO_ATTRIBUTE]);
    for (uint32_t kind = 1; kind <= 3; kind++)
        for (uint32_t a = 0; a < R3D_OBJ_ATTRIBUTES; a++)
            if (!note_reaches(loader, checks, piece, kind, a, lines))
                return false;
    return true;
}

/* The first index of the attribute that is not below `count`; its line is 0 if there is none. */
static r3d_obj_reach first_past(const r3d_obj_checks *checks, uint32_t attribute, uint32_t count) {
    r3d_obj_reach first = {0};
    for (uint32_t k = 0; k < 3; k++)
        for (size_t i = 0; i < checks->counts[k][attribute]; i++) {
            const r3d_obj_reach reach = checks->reaches[k][attribute][i];
            if (reach.index >= count && (!first.line || reach.line < first.line))
                first = reach;
        }
    return first;
}

bool r3d_obj_check_end(r3d_loader *loader, r3d_obj_checks *checks) {
    const r3d_source *source = &loader->source;
    const r3d_obj_reach position = first_past(checks, R3D_OBJ_POSITION, source->position_count);
    if (position.line)
        return r3d_refuse(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, position.line),
                          "vertex %u%s does not exist: the file has %u", position.index + 1,
                          position.index == R3D_MOST_VERTICES ? " or beyond" : "",
                          source->position_count);
    const r3d_obj_reach others[] = {first_past(checks, R3D_OBJ_UV, source->uv_count),
                                    first_past(checks, R3D_OBJ_NORMAL, source->normal_count)};
    for (uint32_t i = 0; i < 2; i++)
        if (others[i].line)
            note_missing(checks, others[i].line);
    return true;
}

void r3d_obj_checks_finish(r3d_obj_checks *checks, r3d_heap *heap) {
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t a = 0; a < R3D_OBJ_ATTRIBUTES; a++)
            r3d_heap_free(heap, checks->reaches[k][a]);
}
