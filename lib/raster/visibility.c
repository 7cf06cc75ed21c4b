/* Kernel: within the depth tolerance the triangle that the list gives later wins, whichever is
 * drawn first. */
#include "raster/visibility.h"

#include "raster/deferred.h"
#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/small.h"
#include "raster/spans.h"

/* Colours that need only interpolating cost less to shade at once than to come back for. */
enum { SHADED_AT_ONCE = R3D_HAS_POSITION | R3D_HAS_COLOR };

/* The pixels of a batch's box for each triangle, from which on it is worth it. */
enum { AT_ONCE_AREA = 8 };

INLINE vi shade_at_once(const vf3 planes[3], vf x, vf y, vf weight) {
    static const r3d_paint opaque = {.opacity = 1};
    r3d_fragments rows;
    for (size_t k = 0; k < 3; k++)
        vf_store(rows.at[R3D_RED + k], attribute_at(planes[k], x, y, weight));
    return pack_color(fragment_color(&rows, 0, &opaque, SHADED_AT_ONCE), opaque.opacity);
}

INLINE void test_triangle(const r3d_tile *tile, const span_table *table, uint32_t lane,
                          uint32_t record, vi id, uint32_t samples, bool at_once) {
    const bool perspective = tile->list->view.perspective;
    float *const depths = tile->depths;
    uint32_t *const ids = tile->ids, *const colors = tile->colors;
    const v_depths own = depths_of(tile, record, table, lane);
    vf3 planes[3];
    for (uint32_t k = 0; at_once && k < 3; k++)
        planes[k] = vf3_of_quad(planes_of(tile, k + 1) + 4 * (size_t)record);
    span_walker walker = walker_of(table, lane, samples);
    for (bool is_last = false; !is_last;) {
        for (is_last = next_span(&walker); walker.at < walker.end; next_pixels(&walker)) {
            for (uint32_t s = 0; s < samples; s++) {
                const vm covered = walker_covers(&walker, s);
                /* For vectors the branch costs more than it saves. */
                if (LANES == 1 && !vm_bits(covered))
                    continue;
                const size_t at = (size_t)s * TILE_PIXELS + walker.at;
                const vf depth = depth_at(&own, walker.x, walker.y, samples, s),
                         old = vf_load(depths + at);
                const vi old_id = vi_load(ids + at);
                const vf reach = vf_select(vi_lt(id, old_id), vf_sub(depth, own.tolerance),
                                           vf_add(depth, own.tolerance));
                const vm wins = vm_and(covered, vf_le(old, reach));
                vf_store(depths + at, vf_select(wins, depth, old));
                vi_store(ids + at, vi_select(wins, id, old_id));
                if (at_once) {
                    const vi color =
                        shade_at_once(planes, walker.x, walker.y, weight_at(perspective, depth));
                    vi_store(colors + at, vi_select(wins, color, vi_load(colors + at)));
                }
            }
        }
    }
}

static void test_large(const r3d_tile *tile, const batch_tables *tables, const triangle_keys *large,
                       uint32_t first_record, uint32_t first_id, bool at_once) {
    for (uint32_t i = 0; i < large->count; i += LANES) {
        span_table table;
        uint32_t lanes = R3D_KERNEL(r3d_find_spans)(&table, tile, tables, large->keys + i, 0) &
                         vm_bits(vm_live(i, large->count));
        if (lanes)
            R3D_KERNEL(r3d_store_records)(tile, tables, large->keys + i, LANES, first_record + i);
        for (; lanes; lanes &= lanes - 1) {
            const uint32_t lane = r3d_lowest_bit(lanes), record = first_record + i + lane;
            const vi id = vi_set((int32_t)(first_id + i + lane));
            if (at_once)
                test_triangle(tile, &table, lane, record, id, 1, true);
            else if (tile->samples == 1)
                test_triangle(tile, &table, lane, record, id, 1, false);
            else
                test_triangle(tile, &table, lane, record, id, 4, false);
        }
    }
}

/* Makes room for the batch's records, and returns its bucket's part of their ids. */
static uint32_t take_bucket(r3d_tile *tile, const r3d_batch *batch) {
    uint32_t index = 0;
    while (index < tile->bucket_count && (tile->buckets[index].paint != batch->paint ||
                                          tile->buckets[index].attributes != batch->attributes))
        index++;
    if (index == BUCKETS || tile->record_count + WORDS > RECORDS) {
        R3D_KERNEL(r3d_shade_records)(tile);
        for (uint32_t i = 0; i < tile->samples * TILE_PIXELS; i += LANES)
            vi_store(tile->ids + i, vi_and(vi_load(tile->ids + i), vi_set(-(1 << RANK_SHIFT))));
        index = 0;
    }
    r3d_bucket *bucket = &tile->buckets[index];
    if (index == tile->bucket_count) {
        *bucket = (r3d_bucket){batch->paint, batch->attributes, TILE, 0};
        tile->bucket_count++;
    }
    const uint32_t left = batch->left > tile->x ? batch->left - tile->x : 0,
                   right = batch->right - tile->x;
    bucket->left = left < bucket->left ? left : bucket->left;
    bucket->right = right > bucket->right ? right : bucket->right;
    return (index + 1) << RECORD_BITS;
}

void R3D_KERNEL(r3d_record_batch)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    const uint32_t area =
        (uint32_t)(batch->right - batch->left) * (uint32_t)(batch->bottom - batch->top);
    const bool at_once = batch->attributes == SHADED_AT_ONCE && tile->samples == 1 &&
                         !tile->slopes && area >= AT_ONCE_AREA * batch->count &&
                         tile->record_count + WORDS <= RECORDS;
    batch_tables tables;
    triangle_keys large;
    small_triangles small;
    small.list.count = 0;
    /* Drawing the small ones apart changes the order, which only a depth test makes up for. */
    R3D_KERNEL(r3d_find_triangles)
    (tile, batch, &tables, &large, tile->list->depth_test && !at_once ? &small : NULL);
    if (!large.count && !small.list.count)
        return;
    R3D_KERNEL(r3d_load_attributes)(&tables, batch);
    /* Else no record outlasts its batch. */
    const bool is_deferred = !at_once && !tile->pass->depth_only;
    const uint32_t bucket = rank << RANK_SHIFT | (is_deferred ? take_bucket(tile, batch) : 0);
    const uint32_t first = tile->record_count, first_small = first + large.count;
    test_large(tile, &tables, &large, first, bucket + first, at_once);
    if (small.list.count) {
        R3D_KERNEL(r3d_store_records)
        (tile, &tables, small.list.keys, small.list.count, first_small);
        R3D_KERNEL(r3d_test_small)(tile, &small, first_small, bucket + first_small);
    }
    if (is_deferred)
        tile->record_count = first_small + small.list.count;
}
