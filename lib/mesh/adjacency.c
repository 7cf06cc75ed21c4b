#include "mesh/adjacency.h"

#include "base/sort.h"

/* Each job owns some of the positions, and reads past the rest: no locks, and one result. */
typedef struct welding {
    const r3d_geometry *geometry;
    uint32_t shard_count;
    uint32_t *hashes, *welded;
    r3d_task *task;
} welding;

static void hash_slice(void *context, r3d_slice slice) {
    const welding *w = context;
    for (uint32_t i = slice.first; i < slice.end; i++) {
        const r3d_vec3 p = w->geometry->positions[i];
        /* NaNs equal nothing, so they must not pile up in one place. */
        w->hashes[i] =
            (uint32_t)(r3d_position_is_usable(p) ? r3d_hash_position(p) : r3d_hash_step(0, i));
    }
}

static uint32_t shard_of(uint32_t hash, uint32_t shard_count) {
    return (uint32_t)((uint64_t)hash * shard_count >> 32);
}

static void weld_shard(void *context, r3d_slice shard) {
    const welding w = *(const welding *)context;
    const r3d_vec3 *positions = w.geometry->positions;
    const uint32_t count = w.geometry->counts[R3D_POSITIONS], *hashes = w.hashes;
    size_t owned = 0;
    for (uint32_t i = 0; i < count; i++)
        owned += shard_of(hashes[i], w.shard_count) == shard.index;
    const size_t size = r3d_table_size(owned);
    const r3d_table table = r3d_table_make(r3d_task_alloc(w.task, size, sizeof(uint32_t)), size);
    for (uint32_t i = 0; table.slots && i < count; i++) {
        if (shard_of(hashes[i], w.shard_count) != shard.index)
            continue;
        r3d_probe probe = r3d_table_probe(table, hashes[i]);
        while (r3d_probe_next(&probe) &&
               !(hashes[probe.item] == hashes[i] &&
                 r3d_same_position(positions[probe.item], positions[i]))) {
        }
        w.welded[i] = r3d_probe_add(&probe, i);
    }
    r3d_heap_free(w.task->heap, table.slots);
}

static bool weld_corners(const r3d_geometry *geometry, const r3d_adjacency *adjacency,
                         size_t triangle, uint32_t corners[3]) {
    const r3d_primitives *list = &geometry->lists[2];
    for (size_t k = 0; k < 3; k++)
        corners[k] = adjacency->welded[list->positions[3 * triangle + k]];
    return !(list->flags[triangle] & R3D_DROPPED) && corners[0] != corners[1] &&
           corners[1] != corners[2] && corners[2] != corners[0];
}

static void list_corners(const r3d_geometry *geometry, r3d_adjacency *adjacency) {
    const uint32_t count = geometry->lists[2].count;
    uint32_t corners[3];
    r3d_buckets_clear(adjacency->starts, geometry->counts[R3D_POSITIONS]);
    for (uint32_t t = 0; t < count; t++)
        if (weld_corners(geometry, adjacency, t, corners))
            for (uint32_t k = 0; k < 3; k++)
                r3d_buckets_count(adjacency->starts, corners[k]);
    r3d_buckets_sum(adjacency->starts, geometry->counts[R3D_POSITIONS]);
    for (uint32_t t = 0; t < count; t++)
        if (weld_corners(geometry, adjacency, t, corners))
            for (uint32_t k = 0; k < 3; k++)
                adjacency->corners[r3d_buckets_place(adjacency->starts, corners[k])] = 3 * t + k;
}

bool r3d_find_adjacency(const r3d_build *build, r3d_adjacency *adjacency) {
    r3d_task *task = build->task;
    const uint32_t count = build->geometry->counts[R3D_POSITIONS];
    adjacency->welded = r3d_task_scratch(task, count, sizeof(uint32_t));
    adjacency->starts = r3d_task_scratch(task, (size_t)count + 1, sizeof(uint32_t));
    welding w = {.geometry = build->geometry,
                 .welded = adjacency->welded,
                 .shard_count = count > R3D_SLICE ? r3d_jobs_worker_count(task->jobs) : 1,
                 .hashes = adjacency->starts, /* borrowed until the corners are listed */
                 .task = task};
    if (!r3d_task_run(task, count, R3D_SLICE, hash_slice, &w, task->fraction) ||
        !r3d_task_run(task, w.shard_count, 1, weld_shard, &w, r3d_build_share(build, 0.1f)))
        return false;
    adjacency->corners =
        r3d_task_scratch(task, build->geometry->lists[2].count, 3 * sizeof(uint32_t));
    if (adjacency->corners)
        list_corners(build->geometry, adjacency);
    return adjacency->corners != NULL;
}
