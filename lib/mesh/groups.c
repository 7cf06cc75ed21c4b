/* Sorts the primitives into groups, keeping the order of the file within each. */
#include "mesh/build.h"

/* Consecutive primitives of one group. */
typedef struct stretch {
    uint32_t group, first, count;
} stretch;

typedef struct grouping {
    r3d_names keys;
    stretch *stretches;
    size_t stretch_count;
} grouping;

static bool add_stretch(r3d_build *build, grouping *g, const r3d_run *run, bool has_uvs,
                        uint32_t first, uint32_t count) {
    r3d_task *task = build->task;
    r3d_mesh *mesh = build->mesh;
    const uint32_t key[] = {run->kind, run->part, run->material, has_uvs};
    const uint32_t group = r3d_names_add(task->heap, &g->keys, key, sizeof key);
    if (group == R3D_NONE)
        return r3d_task_out_of_memory(task);
    if (!r3d_task_reserve(task, &mesh->groups, g->keys.count, sizeof *mesh->groups) ||
        !r3d_task_reserve(task, &mesh->instances, g->keys.count, sizeof *mesh->instances) ||
        !r3d_task_reserve(task, &g->stretches, g->stretch_count + 1, sizeof *g->stretches))
        return false;
    mesh->instances[group] = (r3d_instance){group, 0, run->part};
    mesh->instance_count = g->keys.count;
    if (group == mesh->group_count)
        mesh->groups[mesh->group_count++] =
            (r3d_group){.kind = run->kind,
                        .material = run->material,
                        .attributes = R3D_HAS_POSITION | (has_uvs ? R3D_HAS_UV : 0) |
                                      (build->source->colors ? R3D_HAS_COLOR : 0) |
                                      (run->kind == R3D_TRIANGLES ? R3D_HAS_NORMAL : 0)};
    mesh->groups[group].primitive_count += count;
    g->stretches[g->stretch_count++] = (stretch){group, first, count};
    return true;
}

static bool find_stretches(r3d_build *build, grouping *g) {
    const r3d_source *source = build->source;
    const uint8_t telling = R3D_HAS_UVS | R3D_DROPPED;
    uint32_t ends[3] = {0};
    for (uint32_t r = 0; r < source->run_count; r++) {
        const r3d_run *run = &source->runs[r];
        const uint8_t *flags = source->lists[run->kind - 1].flags;
        uint32_t next = ends[run->kind - 1];
        const uint32_t end = ends[run->kind - 1] += run->count;
        while (next < end) {
            const uint32_t first = next, state = flags[first] & telling;
            while (next < end && (flags[next] & telling) == state)
                next++;
            if (!(state & R3D_DROPPED) &&
                !add_stretch(build, g, run, state != 0, first, next - first))
                return false;
        }
    }
    return true;
}

static bool fill_order(r3d_build *build, const grouping *g) {
    const r3d_mesh *mesh = build->mesh;
    uint32_t *places = r3d_task_alloc(build->task, mesh->group_count, sizeof *places), total = 0;
    if (!places)
        return false;
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        places[i] = total;
        total += mesh->groups[i].primitive_count;
    }
    build->order = r3d_task_alloc(build->task, total, sizeof *build->order);
    for (size_t s = 0; build->order && s < g->stretch_count; s++) {
        const stretch next = g->stretches[s];
        uint32_t *order = build->order + places[next.group];
        for (uint32_t i = 0; i < next.count; i++)
            order[i] = next.first + i;
        places[next.group] += next.count;
    }
    r3d_heap_free(build->task->heap, places);
    return build->order != NULL;
}

bool r3d_build_groups(r3d_build *build) {
    grouping g = {0};
    const bool done = find_stretches(build, &g) && fill_order(build, &g);
    r3d_names_finish(build->task->heap, &g.keys);
    r3d_heap_free(build->task->heap, g.stretches);
    return done;
}
