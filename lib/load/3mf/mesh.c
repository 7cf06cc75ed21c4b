#include "load/3mf/mesh.h"

#include "base/inline.h"
#include "load/3mf/numbers.h"

/* `*room` spares most items the array's own test. */
static bool make_room(r3d_task *task, void *array, uint32_t *room, size_t count, size_t size) {
    if (count <= *room)
        return true;
    const size_t more = count + count / 8 + 16;
    *room = (uint32_t)more;
    return r3d_task_reserve(task, array, more < R3D_NONE ? more : SIZE_MAX, size);
}

bool r3d_3mf_add_vertex(r3d_task *task, r3d_3mf_mesh *mesh, r3d_xml_attributes list) {
    double at[3] = {0, 0, 0};
    uint32_t seen = 0;
    for (; *list; list += 2) {
        const uint32_t axis = (uint32_t)(list[0][0] - 'x');
        const char *text = list[1];
        if (axis < 3 && !list[0][1]) {
            at[axis] = r3d_3mf_next_number(&text, &mesh->saw_comma);
            seen |= 1u << axis;
        }
    }
    if (seen != 7 || !make_room(task, &mesh->positions, &mesh->vertex_room,
                                (size_t)mesh->vertex_count + 1, sizeof *mesh->positions))
        return false;
    const r3d_vec3 position = {at[0], at[1], at[2]};
    mesh->saw_nan |= !r3d_position_is_usable(position);
    mesh->positions[mesh->vertex_count++] = position;
    return true;
}

/* `painting` may be NULL. */
static bool start_span(r3d_task *task, r3d_3mf_mesh *mesh, r3d_3mf_span span,
                       const char *painting) {
    span.painting = painting ? mesh->painting_size : R3D_NONE;
    const size_t size = painting ? strlen(painting) + 1 : 0;
    if ((painting && !r3d_task_extend(task, &mesh->paintings, &mesh->painting_size, size, 1)) ||
        !r3d_task_extend(task, &mesh->spans, &mesh->span_count, 1, sizeof span))
        return false;
    if (painting)
        memcpy(mesh->paintings + span.painting, painting, size);
    mesh->spans[mesh->span_count - 1] = span;
    return true;
}

/* Joins it to the last if they look alike. The fields were just written one by one, and so are read
 * one by one: a wider read would wait. */
INLINE bool add_span(r3d_task *task, r3d_3mf_mesh *mesh, const r3d_3mf_span *span,
                     const char *painting) {
    r3d_3mf_span *last = mesh->span_count ? &mesh->spans[mesh->span_count - 1] : NULL;
    if (last && last->group_id == span->group_id && last->indices[0] == span->indices[0] &&
        last->indices[1] == span->indices[1] && last->indices[2] == span->indices[2] &&
        (last->painting == R3D_NONE
             ? !painting
             : painting && r3d_xml_is(painting, mesh->paintings + last->painting))) {
        last->count += span->count;
        return true;
    }
    return start_span(task, mesh, *span, painting);
}

bool r3d_3mf_add_triangle(r3d_task *task, r3d_3mf_mesh *mesh, r3d_xml_attributes list) {
    uint32_t corners[3] = {R3D_NONE, R3D_NONE, R3D_NONE};
    r3d_3mf_span span = {1, R3D_NONE, {R3D_NONE, R3D_NONE, R3D_NONE}, R3D_NONE};
    const char *painting = NULL;
    for (; *list; list += 2) {
        const char *name = list[0];
        const uint32_t corner = (uint32_t)(name[1] - '1');
        if (corner < 3 && !name[2] && (*name == 'v' || *name == 'p'))
            (*name == 'v' ? corners : span.indices)[corner] = r3d_3mf_index(list[1]);
        else if (*name == 'p' && name[1] == 'i' && name[2] == 'd' && !name[3])
            span.group_id = r3d_3mf_index(list[1]);
        else if (*list[1] && (r3d_xml_is(name, "paint_color") ||
                              r3d_xml_is(r3d_xml_local_name(name), "mmu_segmentation")))
            painting = list[1];
    }
    if (corners[0] == R3D_NONE || corners[1] == R3D_NONE || corners[2] == R3D_NONE ||
        !make_room(task, &mesh->corners, &mesh->triangle_room, (size_t)mesh->triangle_count + 1,
                   sizeof corners))
        return false;
    memcpy(mesh->corners + 3 * (size_t)mesh->triangle_count++, corners, sizeof corners);
    return add_span(task, mesh, &span, painting);
}

bool r3d_3mf_mesh_append(r3d_task *task, r3d_3mf_mesh *mesh, const r3d_3mf_mesh *more) {
    const size_t vertices = more->vertex_count, triangles = more->triangle_count;
    if (!make_room(task, &mesh->positions, &mesh->vertex_room, mesh->vertex_count + vertices,
                   sizeof(r3d_vec3)) ||
        !make_room(task, &mesh->corners, &mesh->triangle_room, mesh->triangle_count + triangles,
                   3 * sizeof(uint32_t)))
        return false;
    if (vertices)
        memcpy(mesh->positions + mesh->vertex_count, more->positions, vertices * sizeof(r3d_vec3));
    if (triangles)
        memcpy(mesh->corners + 3 * (size_t)mesh->triangle_count, more->corners,
               triangles * 3 * sizeof(uint32_t));
    mesh->vertex_count += more->vertex_count;
    mesh->triangle_count += more->triangle_count;
    mesh->saw_comma |= more->saw_comma;
    mesh->saw_nan |= more->saw_nan;
    for (uint32_t i = 0; i < more->span_count; i++) {
        const r3d_3mf_span *span = &more->spans[i];
        if (!add_span(task, mesh, span,
                      span->painting == R3D_NONE ? NULL : more->paintings + span->painting))
            return false;
    }
    return true;
}

void r3d_3mf_mesh_clear(r3d_3mf_mesh *mesh) {
    mesh->vertex_count = mesh->triangle_count = mesh->span_count = mesh->painting_size = 0;
    mesh->saw_comma = mesh->saw_nan = false;
}

void r3d_3mf_mesh_finish(r3d_3mf_mesh *mesh, r3d_heap *heap) {
    r3d_heap_free(heap, mesh->positions);
    r3d_heap_free(heap, mesh->corners);
    r3d_heap_free(heap, mesh->spans);
    r3d_heap_free(heap, mesh->paintings);
    *mesh = (r3d_3mf_mesh){0};
}
