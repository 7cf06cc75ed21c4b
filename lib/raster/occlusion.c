/* Kernel. */
#include "raster/occlusion.h"

#include "base/sort.h"

enum { STEPS = 256, STEEPEST = 32 };

static float nearest_of(const r3d_batch *batch) {
    return batch->nearest > 0 ? batch->nearest : INFINITY;
}

/* Steps of about one part in a hundred. */
static uint32_t coarse_depth(const r3d_batch *batch) {
    return r3d_float_key(nearest_of(batch)) >> 17;
}

/* Keeps the list's order within a step. */
static void sort_near_first(const r3d_batch *all, const uint32_t *batches, uint32_t count,
                            uint16_t *order) {
    uint16_t keys[RANKS];
    uint32_t starts[STEPS + 1], nearest = 0, farthest = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t key = coarse_depth(&all[batches[i]]);
        nearest = key > nearest ? key : nearest;
        farthest = key < farthest ? key : farthest;
        keys[i] = (uint16_t)key;
    }
    const uint32_t last = nearest - farthest < STEPS ? nearest - farthest : STEPS - 1;
    r3d_buckets_clear(starts, last + 1);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint16_t)(nearest - keys[i] < last ? nearest - keys[i] : last);
        r3d_buckets_count(starts, keys[i]);
    }
    r3d_buckets_sum(starts, last + 1);
    for (uint32_t i = 0; i < count; i++)
        order[r3d_buckets_place(starts, keys[i])] = (uint16_t)i;
}

bool R3D_KERNEL(r3d_is_occluded)(const r3d_tile *tile, const r3d_batch *batch) {
    const uint32_t reach = r3d_batch_reach(batch);
    const r3d_scissor box = r3d_batch_box(tile, batch, reach);
    /* A stroke shows over a face that rises beside it. */
    const bool may_rise = tile->strokes || batch->kind == R3D_LINES;
    const vf nearest = vf_mad(depth_per_pixel(&tile->list->view, vf_set(batch->nearest)),
                              vf_set(may_rise ? (float)(STEEPEST * reach) : 0),
                              vf_set(nearest_of(batch) * (1 + 2 * R3D_TOLERANCE_PER_DEPTH)));
    for (uint32_t s = 0; s < tile->samples; s++) {
        const float *depths = tile->depths + (size_t)s * SAMPLE_WORDS;
        for (uint32_t x = box.left; x < box.right; x += 4) {
            vf farthest = vf_set(INFINITY);
            for (size_t at = address_of(x, box.top); at < address_of(x, box.bottom); at += BLOCK)
                for (size_t part = 0; part < BLOCK; part += LANES)
                    farthest = vf_min(farthest, vf_load(depths + at + part));
            if (vm_bits(vf_le(farthest, nearest)))
                return false;
        }
    }
    return true;
}

/* Another core wrote the batch. */
INLINE void prefetch_batch(const r3d_batch *batch) {
    r3d_prefetch_bytes(batch->primitives, 4 * (size_t)batch->count);
    r3d_prefetch_bytes(batch->face_colors, batch->face_colors ? 16 * (size_t)batch->count : 0);
    r3d_prefetch_bytes(batch->vertices,
                       4 * (size_t)batch->stride * r3d_count_bits(batch->attributes));
}

/* In the order given, if `order` is NULL. Each batch is drawn one turn late, while the next is
 * fetched. */
static void draw_in_turn(r3d_tile *tile, const uint32_t *batches, const uint16_t *order,
                         uint32_t count, r3d_batch_drawer *draw) {
    const r3d_batch *all = tile->list->batches;
    uint32_t waiting = count;
    for (uint32_t turn = 0; turn < count && !tile->abuffer.overflowed; turn++) {
        const uint32_t i = order ? order[turn] : turn;
        if (tile->list->depth_test && R3D_KERNEL(r3d_is_occluded)(tile, &all[batches[i]]))
            continue;
        prefetch_batch(&all[batches[i]]);
        if (waiting < count)
            draw(tile, &all[batches[waiting]], waiting + 1);
        waiting = i;
    }
    if (waiting < count)
        draw(tile, &all[batches[waiting]], waiting + 1);
}

void R3D_KERNEL(r3d_draw_in_order)(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                                   r3d_batch_drawer *draw) {
    draw_in_turn(tile, batches, NULL, count, draw);
}

void R3D_KERNEL(r3d_draw_near_first)(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                                     r3d_batch_drawer *draw) {
    uint16_t order[RANKS];
    const bool any_order = tile->list->depth_test;
    if (any_order)
        sort_near_first(tile->list->batches, batches, count, order);
    draw_in_turn(tile, batches, any_order ? order : NULL, count, draw);
}
