#include "mesh/groups.h"

#include "base/sort.h"

typedef struct grouping {
    r3d_names keys; /* of the prototype's groups */
    /* Consecutive primitives of one group. The key is the group and the first, and the value is the
     * count. */
    r3d_keyed *stretches;
    uint32_t stretch_count;
} grouping;

static uint32_t attributes_of(const r3d_geometry *geometry, const r3d_run *run, bool uv_mapped) {
    const uint32_t any = R3D_HAS_POSITION | (geometry->colors ? R3D_HAS_COLOR : 0) |
                         (geometry->opacities ? R3D_HAS_OPACITY : 0);
    const uint32_t faces = R3D_HAS_NORMAL | (uv_mapped ? R3D_HAS_UV : 0) |
                           (geometry->uvs2 ? R3D_HAS_UV2 : 0) |
                           (geometry->tangents ? R3D_HAS_TANGENT : 0);
    return (run->kind == R3D_TRIANGLES ? any | faces : any) & ~run->omits;
}

static bool add_stretch(r3d_build *build, grouping *g, const r3d_run *run, bool uv_mapped,
                        uint32_t first, uint32_t count) {
    r3d_task *task = build->task;
    r3d_mesh *mesh = build->mesh;
    const r3d_cloud_stages *cloud = build->options.cloud;
    const r3d_group key = {.kind = run->kind,
                           .material = run->material,
                           .attributes = cloud ? cloud->attributes_of(build->geometry)
                                               : attributes_of(build->geometry, run, uv_mapped),
                           .own_part = run->part,
                           .mapping = run->mapping,
                           .is_cloud = cloud != NULL,
                           .inherits = run->inherits};
    const uint32_t index = r3d_names_add(task->heap, &g->keys, &key, sizeof key);
    if (index == R3D_NONE)
        return r3d_task_out_of_memory(task);
    const uint32_t group = build->prototype->first_group + index;
    if (!r3d_task_reserve(task, &mesh->groups, (size_t)group + 1, sizeof key) ||
        !r3d_task_extend(task, &g->stretches, &g->stretch_count, 1, sizeof *g->stretches))
        return false;
    if (group == mesh->group_count)
        mesh->groups[mesh->group_count++] = key;
    mesh->groups[group].primitive_count += count;
    g->stretches[g->stretch_count - 1] = (r3d_keyed){(uint64_t)index << 32 | first, count};
    return true;
}

static bool find_stretches(r3d_build *build, grouping *g) {
    const r3d_geometry *geometry = build->geometry;
    const uint8_t mask = R3D_UV_MAPPED | R3D_DROPPED;
    uint32_t ends[3] = {0};
    for (uint32_t r = 0; r < geometry->run_count; r++) {
        const r3d_run *run = &geometry->runs[r];
        const uint8_t *flags = geometry->lists[run->kind - 1].flags;
        uint32_t next = ends[run->kind - 1];
        const uint32_t end = ends[run->kind - 1] += run->count;
        while (next < end) {
            const uint32_t first = next, state = flags[first] & mask;
            while (next < end && (flags[next] & mask) == state)
                next++;
            if (!(state & R3D_DROPPED) &&
                !add_stretch(build, g, run, state != 0, first, next - first))
                return false;
        }
    }
    return true;
}

static bool fill_order(r3d_build *build, const grouping *g) {
    r3d_keyed *spare = r3d_task_scratch(build->task, g->stretch_count, sizeof *spare);
    if (!spare)
        return false;
    const r3d_keyed *sorted = r3d_sort_with(g->stretches, spare, g->stretch_count);
    uint32_t *next = build->order =
        r3d_task_alloc(build->task, r3d_prototype_primitives(build->prototype), sizeof *next);
    for (uint32_t s = 0; next && s < g->stretch_count; s++) {
        const r3d_keyed stretch = sorted[s];
        for (uint32_t i = 0; i < stretch.value; i++)
            *next++ = (uint32_t)stretch.key + i;
    }
    return next != NULL;
}

bool r3d_build_groups(r3d_build *build) {
    grouping g = {0};
    const bool done = find_stretches(build, &g) && fill_order(build, &g);
    build->prototype->group_count = g.keys.count;
    r3d_names_finish(build->task->heap, &g.keys);
    r3d_heap_free(build->task->heap, g.stretches);
    return done;
}
