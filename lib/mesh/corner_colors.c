#include "mesh/corner_colors.h"

typedef struct vertex_copy {
    uint32_t vertex, color;
} vertex_copy;

static bool add_copies(r3d_builder *builder, const vertex_copy *copies, uint32_t count) {
    const uint32_t held = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    for (r3d_vertex_array a = R3D_POSITIONS; a < R3D_VERTEX_ARRAYS; a++) {
        const bool by_position =
            a >= R3D_INDEXED_ARRAYS || builder->indexings[a] == R3D_BY_POSITION;
        if (a != R3D_COLORS && !(by_position && r3d_builder_vertex_count(builder, a)))
            continue;
        char *room = r3d_builder_add_vertices(builder, a, held, count);
        if (!room)
            return false;
        const char *items = r3d_builder_vertices(builder, a, 0);
        const size_t size = r3d_vertex_size(a);
        for (size_t i = 0; i < count; i++) {
            const r3d_color color = r3d_color_hex(copies[i].color);
            memcpy(room + i * size,
                   a == R3D_COLORS ? (const void *)&color : items + copies[i].vertex * size, size);
        }
    }
    return true;
}

/* Only a vertex's latest copy is looked at. Meshlets merge the others that are equal. */
bool r3d_color_corners(r3d_builder *builder, r3d_primitive kind, const uint32_t *colors) {
    r3d_task *task = builder->task;
    const uint32_t held = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    const r3d_primitives list = r3d_builder_primitives(builder, kind, 0);
    uint32_t *latest = r3d_task_zeroed(task, held, sizeof *latest), count = 0; /* from 1 */
    vertex_copy *copies = NULL;
    for (size_t i = 0; latest && i < (size_t)list.count * kind; i++) {
        const uint32_t vertex = list.positions[i];
        if (colors[i] == R3D_NONE)
            continue;
        if (!latest[vertex] || copies[latest[vertex] - 1].color != colors[i]) {
            if (!r3d_task_extend(task, &copies, &count, 1, sizeof *copies))
                break;
            copies[count - 1] = (vertex_copy){vertex, colors[i]};
            latest[vertex] = count;
        }
        list.positions[i] = held + latest[vertex] - 1;
    }
    r3d_heap_free(task->heap, latest);
    const bool done = !task->error.code && (!count || add_copies(builder, copies, count));
    r3d_heap_free(task->heap, copies);
    return done;
}
