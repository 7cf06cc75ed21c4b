#include "lower/bvh.h"

#include "base/sort.h"

static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

/* The Morton code of the centre. Large shapes sort apart, or each would swell a leaf of small
 * ones; and so do those that are out of the tree for now. */
static uint64_t key_of(const r3d_shape *shape) {
    const r3d_extent extent = shape->extent ^ R3D_NO_EXTENT << 32;
    const uint32_t left = extent & 0xffff, top = extent >> 16 & 0xffff;
    const uint32_t right = extent >> 32 & 0xffff, bottom = (uint32_t)(extent >> 48);
    const uint32_t size = right - left + bottom - top;
    const uint32_t class = (uint32_t)(size > 0x400) + (size > 0x2000) + 4u * shape->hidden;
    return class << 28 | spread_bits((left + right) >> 2) | spread_bits((top + bottom) >> 2) << 1;
}

static uint32_t parents_of(uint32_t count) { return (count + R3D_FANOUT - 1) / R3D_FANOUT; }

bool r3d_bvh_make(r3d_bvh *bvh, const r3d_pass *pass, const r3d_shapes *shapes) {
    r3d_keyed *keys = r3d_arena_alloc(pass->arena, shapes->count, sizeof *keys);
    for (uint32_t i = 0; keys && i < shapes->count; i++)
        keys[i] = (r3d_keyed){key_of(&shapes->items[i]), i};
    keys = r3d_sort(keys, shapes->count, pass->arena);

    *bvh = (r3d_bvh){.sizes = {shapes->count}, .units_per_step = 1 / shapes->extent_scale};
    for (; bvh->top == 0 || bvh->sizes[bvh->top] > R3D_FANOUT; bvh->top++)
        bvh->sizes[bvh->top + 1] = parents_of(bvh->sizes[bvh->top]);
    for (uint32_t level = 0; level <= bvh->top; level++)
        bvh->extents[level] = r3d_arena_alloc(pass->arena, parents_of(bvh->sizes[level]),
                                              R3D_FANOUT * sizeof(r3d_extent));
    for (uint32_t level = 1; level <= bvh->top; level++)
        bvh->wedges[level] = r3d_arena_alloc(pass->arena, bvh->sizes[level], sizeof(r3d_wedge));
    bvh->slots = r3d_arena_alloc(pass->arena, shapes->count, sizeof(r3d_shape *));
    bvh->found = r3d_arena_alloc(pass->arena, r3d_jobs_worker_count(pass->jobs),
                                 (bvh->sizes[1] + R3D_FANOUT) * sizeof *bvh->found);
    if (!keys || pass->arena->failed)
        return false;
    for (uint32_t i = 0; i < shapes->count; i++)
        bvh->slots[i] = &shapes->items[keys[i].value];
    r3d_bvh_grow(bvh);
    return true;
}

void r3d_bvh_grow(r3d_bvh *bvh) {
    for (uint32_t level = 1; level <= bvh->top; level++) {
        for (uint32_t node = 0; node < bvh->sizes[level]; node++) {
            const r3d_slot_run below = r3d_node_slots(bvh, level, node);
            const uint32_t child = node * R3D_FANOUT, left = bvh->sizes[level - 1] - child;
            bvh->wedges[level][node] =
                r3d_wedge_around(bvh->slots + below.first, below.count,
                                 level > 1 ? bvh->wedges[level - 1] + child : NULL,
                                 left < R3D_FANOUT ? left : R3D_FANOUT);
        }
    }
    r3d_bvh_fit(bvh);
}

void r3d_bvh_fit(r3d_bvh *bvh) {
    for (uint32_t i = 0; i < bvh->sizes[0]; i++)
        bvh->extents[0][i] = bvh->slots[i]->hidden ? R3D_NO_EXTENT : bvh->slots[i]->extent;
    for (uint32_t level = 0; level <= bvh->top; level++) {
        r3d_extent *extents = bvh->extents[level];
        for (uint32_t i = bvh->sizes[level]; i % R3D_FANOUT; i++)
            extents[i] = R3D_NO_EXTENT;
        for (uint32_t i = 0; level < bvh->top && i < bvh->sizes[level + 1]; i++) {
            r3d_extent all = R3D_NO_EXTENT;
            for (uint32_t child = i * R3D_FANOUT; child < (i + 1) * R3D_FANOUT; child++)
                all = r3d_extents_join(all, extents[child]);
            bvh->extents[level + 1][i] = all;
        }
    }
}

bool r3d_node_box_meets(const r3d_bvh *bvh, uint32_t level, uint32_t node, r3d_polygon polygon,
                        double margin) {
    const r3d_extent extent = bvh->extents[level][node] ^ R3D_NO_EXTENT << 32;
    double box[4];
    for (uint32_t i = 0; i < 4; i++)
        box[i] = (double)((extent >> 16 * i & 0xffff) + (i >= 2)) * bvh->units_per_step;
    const r3d_bounds bounds = r3d_polygon_bounds(polygon);
    if (bounds.x.high + margin < box[0] || bounds.y.high + margin < box[1] ||
        bounds.x.low - margin > box[2] || bounds.y.low - margin > box[3])
        return false;
    for (uint32_t i = 0, last = polygon.count - 1; i < polygon.count; last = i++) {
        const r3d_plane side = r3d_plane_grow(r3d_edge_plane(polygon.at[last].x, polygon.at[last].y,
                                                             polygon.at[i].x, polygon.at[i].y),
                                              margin);
        if (r3d_plane_at(side, box[side.a > 0 ? 2 : 0], box[side.b > 0 ? 3 : 1]) < 0)
            return false;
    }
    return true;
}

static bool node_meets(const r3d_bvh *bvh, uint32_t level, uint32_t node, const r3d_query *query) {
    const r3d_wedge *wedge = &bvh->wedges[level][node];
    if (!query->polygon.count || !r3d_wedge_bounds(wedge))
        return true;
    for (uint32_t i = 0; i < 2; i++)
        if (r3d_polygon_range(query->polygon, r3d_plane_grow(wedge->sides[i], query->margin)).high <
            0)
            return false;
    return r3d_node_box_meets(bvh, level, node, query->polygon, query->margin);
}

static uint32_t *search(const r3d_bvh *bvh, uint32_t level, uint32_t parent, const r3d_query *query,
                        uint32_t *found) {
    uint32_t hits[R3D_FANOUT], count = 0;
    const uint32_t least = query->first >> 3 * (level - 1);
    for (uint32_t node = parent * R3D_FANOUT, i = 0; i < R3D_FANOUT; i++, node++) {
        hits[count] = node;
        count +=
            (uint32_t)r3d_extents_meet(query->extent, bvh->extents[level][node]) & (node >= least);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!node_meets(bvh, level, hits[i], query))
            continue;
        if (level == 1)
            *found++ = hits[i];
        else
            found = search(bvh, level - 1, hits[i], query, found);
    }
    return found;
}

r3d_leaves r3d_bvh_search(const r3d_bvh *bvh, r3d_query query, uint32_t worker) {
    uint32_t *found = bvh->found + (size_t)worker * (bvh->sizes[1] + R3D_FANOUT);
    return (r3d_leaves){found, (uint32_t)(search(bvh, bvh->top, 0, &query, found) - found)};
}
