/* Welds equal positions, and lists the corners that meet at each. */
#include "mesh/build.h"

/* Each job owns some of the positions, and reads past the rest: no locks, and one result. */
typedef struct welding {
    const r3d_source *source;
    r3d_fans *fans;
    uint32_t share_count;
    uint32_t *hashes;
    r3d_heap *heap;
    r3d_atomic failed;
} welding;

static void hash_slice(void *context, uint32_t slice, uint32_t worker) {
    (void)worker;
    const welding *w = context;
    const uint32_t end = r3d_slice_end(slice, w->source->position_count);
    for (uint32_t i = slice * R3D_SLICE; i < end; i++) {
        const r3d_vec3 p = w->source->positions[i];
        /* NaNs equal nothing, so they must not pile up in one place. */
        w->hashes[i] =
            (uint32_t)(r3d_position_is_usable(p) ? r3d_hash_position(p) : r3d_hash_step(0, i));
    }
}

static uint32_t share_of(const welding *w, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * w->share_count >> 32);
}

static void weld_share(void *context, uint32_t share, uint32_t worker) {
    (void)worker;
    welding *w = context;
    const r3d_vec3 *positions = w->source->positions;
    const uint32_t count = w->source->position_count, *hashes = w->hashes;
    size_t owned = 0;
    for (uint32_t i = 0; i < count; i++)
        owned += share_of(w, hashes[i]) == share;
    const size_t size = r3d_table_size(owned);
    const r3d_table table = r3d_table_make(r3d_heap_alloc(w->heap, size, sizeof(uint32_t)), size);
    if (!table.slots)
        r3d_atomic_swap(&w->failed, 1);
    for (uint32_t i = 0; table.slots && i < count; i++) {
        if (share_of(w, hashes[i]) != share)
            continue;
        r3d_probe probe = r3d_table_probe(table, hashes[i]);
        while (r3d_probe_next(&probe) &&
               !(hashes[probe.item] == hashes[i] &&
                 r3d_same_position(positions[probe.item], positions[i]))) {
        }
        w->fans->welded[i] = r3d_probe_add(&probe, i);
    }
    r3d_heap_free(w->heap, table.slots);
}

static bool weld_corners(const r3d_source *source, const r3d_fans *fans, size_t triangle,
                         uint32_t corners[3]) {
    const r3d_primitives *list = &source->lists[2];
    for (size_t k = 0; k < 3; k++)
        corners[k] = fans->welded[list->positions[3 * triangle + k]];
    return !(list->flags[triangle] & R3D_DROPPED) && corners[0] != corners[1] &&
           corners[1] != corners[2] && corners[2] != corners[0];
}

static void list_corners(const r3d_source *source, r3d_fans *fans) {
    const uint32_t count = source->lists[2].count;
    uint32_t corners[3];
    r3d_buckets_clear(fans->starts, source->position_count);
    for (uint32_t t = 0; t < count; t++)
        if (weld_corners(source, fans, t, corners))
            for (uint32_t k = 0; k < 3; k++)
                r3d_buckets_count(fans->starts, corners[k]);
    r3d_buckets_sum(fans->starts, source->position_count);
    for (uint32_t t = 0; t < count; t++)
        if (weld_corners(source, fans, t, corners))
            for (uint32_t k = 0; k < 3; k++)
                fans->corners[r3d_buckets_place(fans->starts, corners[k])] = 3 * t + k;
}

bool r3d_build_fans(r3d_build *build) {
    r3d_task *task = build->task;
    r3d_fans *fans = &build->fans;
    const uint32_t count = build->source->position_count;

    if (!r3d_task_reserve(task, &fans->welded, count, sizeof(uint32_t)) ||
        !r3d_task_reserve(task, &fans->starts, (size_t)count + 1, sizeof(uint32_t)))
        return false;
    welding w = {.source = build->source,
                 .fans = fans,
                 .share_count = count > R3D_SLICE ? r3d_jobs_worker_count(task->jobs) : 1,
                 .hashes = fans->starts, /* borrowed until the corners are listed */
                 .heap = task->heap};
    if (!r3d_task_run(task, r3d_slice_count(count), hash_slice, &w, task->fraction) ||
        !r3d_task_run(task, w.share_count, weld_share, &w, r3d_build_share(build, 0.1f)))
        return false;
    if (r3d_atomic_load(&w.failed))
        return r3d_task_out_of_memory(task);
    if (!r3d_task_reserve(task, &fans->corners, build->source->lists[2].count,
                          3 * sizeof(uint32_t)))
        return false;
    list_corners(build->source, fans);
    return true;
}
