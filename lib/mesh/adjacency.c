#include "mesh/adjacency.h"

#include "base/sort.h"

/* Each job owns some of the positions, and reads past the rest: no locks, and one result. */
typedef struct welding {
    const r3d_geometry *geometry;
    r3d_adjacency *adjacency;
    uint32_t shard_count;
    uint32_t *hashes;
    r3d_heap *heap;
    r3d_atomic failed;
} welding;

static void hash_slice(void *context, uint32_t slice, uint32_t worker) {
    (void)worker;
    const welding *w = context;
    const uint32_t end = r3d_slice_end(slice, w->geometry->counts[R3D_POSITIONS]);
    for (uint32_t i = slice * R3D_SLICE; i < end; i++) {
        const r3d_vec3 p = w->geometry->positions[i];
        /* NaNs equal nothing, so they must not pile up in one place. */
        w->hashes[i] =
            (uint32_t)(r3d_position_is_usable(p) ? r3d_hash_position(p) : r3d_hash_step(0, i));
    }
}

static uint32_t shard_of(const welding *w, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * w->shard_count >> 32);
}

static void weld_shard(void *context, uint32_t shard, uint32_t worker) {
    (void)worker;
    welding *w = context;
    const r3d_vec3 *positions = w->geometry->positions;
    const uint32_t count = w->geometry->counts[R3D_POSITIONS], *hashes = w->hashes;
    size_t owned = 0;
    for (uint32_t i = 0; i < count; i++)
        owned += shard_of(w, hashes[i]) == shard;
    const size_t size = r3d_table_size(owned);
    const r3d_table table = r3d_table_make(r3d_heap_alloc(w->heap, size, sizeof(uint32_t)), size);
    if (!table.slots)
        r3d_atomic_swap(&w->failed, 1);
    for (uint32_t i = 0; table.slots && i < count; i++) {
        if (shard_of(w, hashes[i]) != shard)
            continue;
        r3d_probe probe = r3d_table_probe(table, hashes[i]);
        while (r3d_probe_next(&probe) &&
               !(hashes[probe.item] == hashes[i] &&
                 r3d_same_position(positions[probe.item], positions[i]))) {
        }
        w->adjacency->welded[i] = r3d_probe_add(&probe, i);
    }
    r3d_heap_free(w->heap, table.slots);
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

    if (!r3d_task_reserve(task, &adjacency->welded, count, sizeof(uint32_t)) ||
        !r3d_task_reserve(task, &adjacency->starts, (size_t)count + 1, sizeof(uint32_t)))
        return false;
    welding w = {.geometry = build->geometry,
                 .adjacency = adjacency,
                 .shard_count = count > R3D_SLICE ? r3d_jobs_worker_count(task->jobs) : 1,
                 .hashes = adjacency->starts, /* borrowed until the corners are listed */
                 .heap = task->heap};
    if (!r3d_task_run(task, r3d_slice_count(count), hash_slice, &w, task->fraction) ||
        !r3d_task_run(task, w.shard_count, weld_shard, &w, r3d_build_share(build, 0.1f)))
        return false;
    if (r3d_atomic_load(&w.failed))
        return r3d_task_out_of_memory(task);
    if (!r3d_task_reserve(task, &adjacency->corners, build->geometry->lists[2].count,
                          3 * sizeof(uint32_t)))
        return false;
    list_corners(build->geometry, adjacency);
    return true;
}
