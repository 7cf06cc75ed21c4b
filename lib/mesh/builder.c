#include "mesh/builder.h"

#include "mesh/blocks.h"
#include "mesh/closed.h"
#include "mesh/groups.h"
#include "mesh/meshlets.h"
#include "mesh/normals.h"
#include "mesh/polygons.h"
#include "mesh/survey.h"
#include "mesh/two_sided.h"

/* ---- Limits ---- */

static bool check_limit(r3d_builder *b, uint64_t count, const char *what, uint32_t limit,
                        uint32_t most, const char *option) {
    return count <= (limit ? limit : most) ||
           r3d_task_fail(b->task, R3D_ERROR_LIMIT, "has more %s than the limit of %u%s", what,
                         limit ? limit : most, limit ? option : "");
}

static bool check_primitives(r3d_builder *b, r3d_primitive kind, uint64_t count) {
    const char *what = kind == R3D_POINTS ? "points" : kind == R3D_LINES ? "lines" : "triangles";
    return check_limit(b, count, what, b->max_triangles, R3D_MOST_PRIMITIVES, " (max_triangles)");
}

bool r3d_builder_check_primitives(r3d_builder *b, r3d_primitive kind, uint64_t count) {
    return check_primitives(b, kind, b->ended_primitives[kind - 1] + count);
}

bool r3d_builder_check_vertices(r3d_builder *b, r3d_vertex_array array, uint64_t count) {
    const char *what = array == R3D_UVS       ? "texture coordinates"
                       : array == R3D_NORMALS ? "normals"
                                              : "vertices";
    return check_limit(b, b->ended_vertices[array] + count, what, b->max_vertices,
                       R3D_MOST_VERTICES, " (max_vertices)");
}

/* ---- The open geometry ---- */

void *r3d_builder_add_vertices(r3d_builder *b, r3d_vertex_array array, uint32_t first,
                               uint64_t count) {
    const size_t size = r3d_vertex_size(array), held = b->open.counts[array];
    const uint64_t end = first + count;
    if (!r3d_builder_check_vertices(b, array, end) ||
        !r3d_task_reserve(b->task, &b->open.arrays[array], (size_t)end, size))
        return NULL;
    char *items = b->open.arrays[array];
    if (first > held)
        memset(items + held * size, 0, (first - held) * size);
    b->open.counts[array] = (uint32_t)(end > held ? end : held);
    return items + first * size;
}

bool r3d_builder_adopt_positions(r3d_builder *b, r3d_vec3 **positions, uint32_t count) {
    b->open.positions = *positions;
    *positions = NULL;
    return r3d_builder_add_vertices(b, R3D_POSITIONS, 0, count) != NULL;
}

void *r3d_builder_vertices(const r3d_builder *b, r3d_vertex_array array, uint32_t first) {
    char *items = b->open.arrays[array];
    return b->open.counts[array] ? items + (size_t)first * r3d_vertex_size(array) : NULL;
}

void r3d_builder_remove_vertices(r3d_builder *b, r3d_vertex_array array) {
    r3d_heap_free(b->task->heap, b->open.arrays[array]);
    b->open.arrays[array] = NULL;
    b->open.counts[array] = 0;
}

/* Gives the triangles indices of their own into an array, once they do not all go one way. */
static bool index_triangles(r3d_builder *b, r3d_vertex_array array, r3d_indexing added,
                            size_t total) {
    r3d_primitives *list = &b->open.lists[2];
    const r3d_indexing before = list->count ? b->indexings[array] : added;
    b->indexings[array] = before == added ? added : R3D_OWN_INDICES;
    if (b->indexings[array] != R3D_OWN_INDICES)
        return true;
    if (!r3d_task_reserve(b->task, &list->indices[array], total, 3 * sizeof(uint32_t)))
        return false;
    for (size_t i = 0; before != R3D_OWN_INDICES && i < 3 * (size_t)list->count; i++)
        list->indices[array][i] = before == R3D_NOT_INDEXED ? R3D_NONE : list->positions[i];
    return true;
}

bool r3d_builder_add_primitives(r3d_builder *b, r3d_primitive kind, uint64_t count,
                                r3d_indexing uvs, r3d_indexing normals) {
    r3d_primitives *list = &b->open.lists[kind - 1];
    const size_t total = (size_t)(list->count + count);
    if (!count)
        return true;
    if (!r3d_builder_check_primitives(b, kind, list->count + count) ||
        !r3d_task_reserve(b->task, &list->positions, total, kind * sizeof(uint32_t)) ||
        !r3d_task_reserve(b->task, &list->flags, total, 1) ||
        (kind == R3D_TRIANGLES && (!index_triangles(b, R3D_UVS, uvs, total) ||
                                   !index_triangles(b, R3D_NORMALS, normals, total))))
        return false;
    memset(list->flags + list->count, R3D_ALL_EDGES, (size_t)count);
    list->count = (uint32_t)total;
    return true;
}

r3d_primitives r3d_builder_primitives(const r3d_builder *b, r3d_primitive kind, uint32_t first) {
    r3d_primitives rest = b->open.lists[kind - 1];
    for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
        if (rest.indices[a])
            rest.indices[a] += (size_t)first * kind;
    if (rest.flags)
        rest.flags += first;
    rest.count -= first;
    return rest;
}

bool r3d_builder_add_elements(r3d_builder *b, uint32_t corners, uint32_t count,
                              const uint32_t *indices, uint32_t first) {
    const r3d_primitive kind = corners < 3 ? (r3d_primitive)corners : R3D_TRIANGLES;
    const uint32_t fan = corners - kind + 1, held = r3d_builder_primitive_count(b, kind);
    if (!r3d_builder_add_primitives(b, kind, (uint64_t)count * fan, R3D_BY_POSITION,
                                    R3D_BY_POSITION))
        return false;
    const r3d_primitives room = r3d_builder_primitives(b, kind, held);
    const size_t total = (size_t)room.count * kind;
    for (size_t i = 0; fan == 1 && i < total; i++)
        room.positions[i] = first + (uint32_t)i;
    for (uint32_t t = 0; fan > 1 && t < room.count; t++) {
        const uint32_t start = first + t / fan * corners, i = t % fan;
        const uint32_t triangle[3] = {start, start + i + 1, start + i + 2};
        memcpy(&room.positions[3 * (size_t)t], triangle, sizeof triangle);
        room.flags[t] = r3d_fan_flags(i, fan);
    }
    for (size_t i = 0; indices && i < total; i++)
        room.positions[i] = indices[room.positions[i]];
    for (uint32_t a = R3D_UVS; a < R3D_INDEXED_ARRAYS; a++)
        if (room.indices[a])
            memcpy(room.indices[a], room.positions, total * sizeof(uint32_t));
    return true;
}

bool r3d_builder_add_run(r3d_builder *b, r3d_run run) {
    r3d_geometry *open = &b->open;
    r3d_run *last = open->run_count ? &open->runs[open->run_count - 1] : NULL;
    if (b->task->error.code)
        return false;
    if (last && last->kind == run.kind && last->part == run.part &&
        last->material == run.material && last->smoothing == run.smoothing &&
        last->omits == run.omits && last->mapping == run.mapping && last->inherits == run.inherits)
        run.count += last->count;
    else
        last = r3d_task_extend(b->task, &open->runs, &open->run_count, 1, sizeof run);
    if (last)
        *last = run;
    return last != NULL;
}

/* Leaves the stages only arrays that are in use, and all of those that go by position. */
static bool complete_arrays(r3d_builder *b) {
    const uint32_t *counts = b->open.counts;
    for (r3d_vertex_array a = R3D_UVS; a < R3D_VERTEX_ARRAYS; a++)
        if (!counts[a] || (a < R3D_INDEXED_ARRAYS && b->indexings[a] == R3D_NOT_INDEXED))
            r3d_builder_remove_vertices(b, a);
        else if (a >= R3D_INDEXED_ARRAYS && !r3d_builder_add_vertices(b, a, counts[0], 0))
            return false;
    return true;
}

static void free_geometry(r3d_builder *b) {
    for (r3d_vertex_array a = 0; a < R3D_VERTEX_ARRAYS; a++) {
        b->ended_vertices[a] += b->open.counts[a];
        r3d_builder_remove_vertices(b, a);
    }
    for (uint32_t k = 0; k < 3; k++) {
        b->ended_primitives[k] += b->open.lists[k].count;
        for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
            r3d_heap_free(b->task->heap, b->open.lists[k].indices[a]);
        r3d_heap_free(b->task->heap, b->open.lists[k].flags);
    }
    r3d_heap_free(b->task->heap, b->open.runs);
    b->open = (r3d_geometry){0};
}

static bool run_stage(r3d_build *build, bool (*stage)(r3d_build *build)) {
    const bool done = stage(build);
    r3d_heap_free_list(build->task->heap, &build->task->scratch);
    return done;
}

uint32_t r3d_builder_end_geometry(r3d_builder *b, float fraction) {
    r3d_prototype *made =
        r3d_task_extend(b->task, &b->prototypes, &b->prototype_count, 1, sizeof *made);
    if (!made)
        return R3D_NONE;
    *made = (r3d_prototype){.first_group = b->mesh->group_count};
    r3d_build build = {.task = b->task,
                       .mesh = b->mesh,
                       .geometry = &b->open,
                       .prototype = made,
                       .options = b->options,
                       .number = b->prototype_count - 1,
                       .first_sources = b->ended_primitives,
                       .last_fraction = fraction};
    bool (*const stages[])(r3d_build *) = {
        r3d_build_polygons,
        r3d_build_two_sided,
        r3d_build_survey,
        r3d_build_normals,
        r3d_build_positions,
        r3d_build_groups,
        r3d_build_blocks,
        b->options.cloud ? b->options.cloud->build_meshlets : r3d_build_meshlets};
    bool done = complete_arrays(b);
    for (size_t i = 0; done && i < sizeof stages / sizeof *stages; i++)
        done = run_stage(&build, stages[i]);
    r3d_heap_free(b->task->heap, build.positions);
    r3d_heap_free(b->task->heap, build.order);
    r3d_heap_free(b->task->heap, build.blocks);
    r3d_heap_free(b->task->heap, build.packed_normals);
    free_geometry(b);
    return done && run_stage(&build, r3d_build_closed) ? build.number : R3D_NONE;
}

uint32_t r3d_builder_recolor(r3d_builder *b, uint32_t geometry, uint32_t material) {
    r3d_mesh *mesh = b->mesh;
    r3d_prototype copy = b->prototypes[geometry];
    r3d_group *groups = r3d_task_extend(b->task, &mesh->groups, &mesh->group_count,
                                        copy.group_count, sizeof *groups);
    if (!groups || !r3d_task_extend(b->task, &b->prototypes, &b->prototype_count, 1, sizeof copy))
        return R3D_NONE;
    for (uint32_t i = 0; i < copy.group_count; i++) {
        groups[i] = mesh->groups[copy.first_group + i];
        groups[i].material = groups[i].inherits ? material : groups[i].material;
    }
    copy.first_group = (uint32_t)(groups - mesh->groups);
    b->prototypes[b->prototype_count - 1] = copy;
    return b->prototype_count - 1;
}

/* ---- Nodes ---- */

bool r3d_builder_add_node(r3d_builder *b, uint32_t geometry, r3d_part_link part,
                          const r3d_mat4 *matrix) {
    if (b->task->error.code)
        return false;
    const r3d_prototype *prototype = &b->prototypes[geometry];
    if (!prototype->group_count)
        return true;
    r3d_mesh_info *info = &b->mesh->info;
    uint32_t *const drawn[] = {&info->point_count, &info->line_count, &info->triangle_count};
    for (uint32_t k = 0; k < 3; k++)
        if (!check_primitives(b, (r3d_primitive)(k + 1), *drawn[k] += prototype->counts[k]))
            return false;
    const r3d_mat4 identity = r3d_mat4_identity();
    const r3d_node_request node = {geometry, part,
                                   matrix && matrix->m[15] != 0 ? *matrix : identity};
    const r3d_box box = r3d_box_transform(&prototype->bounds, &node.matrix);
    if (!r3d_position_is_usable(box.low) || !r3d_position_is_usable(box.high))
        return r3d_task_fail(b->task, R3D_ERROR_LIMIT, "a node's matrix moves it beyond 1e37");
    if (!check_limit(b, b->node_count + 1, "nodes", 0, R3D_MOST_NODES, "") ||
        !r3d_task_extend(b->task, &b->nodes, &b->node_count, 1, sizeof node))
        return false;
    b->nodes[b->node_count - 1] = node;
    return true;
}

bool r3d_builder_place(r3d_builder *b, float fraction) {
    if (b->mesh->nodes)
        return true;
    const bool done =
        (!b->open.run_count ||
         r3d_builder_add_node(b, r3d_builder_end_geometry(b, fraction), R3D_OWN_PARTS, NULL)) &&
        r3d_build_nodes(b->task, b->mesh, b->prototypes, b->nodes, b->node_count) &&
        (!b->options.cloud || b->node_count < 2 ||
         b->options.cloud->join(b->task, b->mesh, b->prototypes, b->prototype_count));
    if (done && b->has_least_bounds)
        r3d_box_join(&b->mesh->info.bounds, &b->least_bounds);
    return done;
}

bool r3d_builder_build(r3d_builder *b) {
    return r3d_builder_place(b, 1) && r3d_task_advance(b->task, 1);
}

void r3d_builder_finish(r3d_builder *b) {
    free_geometry(b);
    r3d_heap_free(b->task->heap, b->prototypes);
    r3d_heap_free(b->task->heap, b->nodes);
}
