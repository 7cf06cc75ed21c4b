/* Kernel: within the depth tolerance the triangle that the list gives later wins, whichever is
 * drawn first. */
#include "raster/visibility.h"

#include "raster/deferred.h"
#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/small.h"
#include "raster/spans.h"
#include "raster/thin.h"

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

typedef enum shading_time { LATER, AT_ONCE, AT_ONCE_IN_PERSPECTIVE } shading_time;

/* One of a vector of triangles. */
typedef struct large_triangle {
    const r3d_tile *tile;
    const span_table *table;
    uint32_t lane, record, id;
    shading_time when;
    bool has_face_color;
} large_triangle;

INLINE void test_triangle(const large_triangle *t, uint32_t samples, shading_time when) {
    const r3d_tile *tile = t->tile;
    const vi id = vi_set((int32_t)t->id);
    float *const depths = tile->depths;
    uint32_t *const ids = tile->ids, *const colors = tile->colors;
    const float *const quad = tile->planes + 4 * (size_t)t->record;
    const vf tolerance = vf_set(quad[3]), against = vf_set(-quad[3]);
    vf3 planes[4];
    for (uint32_t k = 0; k < (when == LATER ? 1 : 4); k++)
        planes[k] = vf3_of_quad(quad + k * tile->plane_size);
    for (uint32_t k = 1; when == AT_ONCE && t->has_face_color && k < 4; k++)
        planes[k] = vf3_set(quad[tile->plane_size + k - 1], 0, 0);
    span_walker walker;
    start_walker(&walker, t->table, t->lane, samples);
    for (bool is_last = false; !is_last;) {
        for (is_last = next_span(&walker); walker.at < walker.end; next_pixels(&walker)) {
            for (uint32_t s = 0; s < samples; s++) {
                const vm missed = walker_misses(&walker, s);
                /* For vectors the branch costs more than it saves. */
                if (LANES == 1 && vm_bits(missed))
                    continue;
                const size_t at = (size_t)s * SAMPLE_WORDS + walker.at;
                const vf depth = value_at_sample(planes[0], walker.x, walker.y, samples, s),
                         old = vf_load(depths + at);
                const vi old_id = vi_load(ids + at);
                const vf reach = vf_add(depth, vf_select(vi_lt(id, old_id), against, tolerance));
                const vm wins = vm_but(vf_le(old, reach), missed);
                vf_store(depths + at, vf_select(wins, depth, old));
                vi_store(ids + at, vi_select(wins, id, old_id));
                if (when == LATER)
                    continue;
                const vi color = shade_at_once(planes + 1, walker.x, walker.y,
                                               weight_at(when == AT_ONCE_IN_PERSPECTIVE, depth));
                vi_store(colors + at, vi_select(wins, color, vi_load(colors + at)));
            }
        }
    }
}

/* Each is a function of its own, so that it has all the registers to itself. */
NOINLINE void test_one_sample(const large_triangle *t) { test_triangle(t, 1, LATER); }
NOINLINE void test_four_samples(const large_triangle *t) { test_triangle(t, 4, LATER); }
NOINLINE void test_shallow(const large_triangle *t) { test_triangle(t, 1, AT_ONCE); }
NOINLINE void test_any(const large_triangle *t) {
    test_triangle(t, LANES == 1 ? t->tile->samples : 1, t->when);
}

static void test_large(const r3d_tile *tile, const batch_tables *tables, const triangle_keys *large,
                       uint32_t first_record, uint32_t first_id, bool at_once) {
    span_table table;
    large_triangle t = {tile, &table, .has_face_color = tables->face_colors != NULL};
    for (uint32_t i = 0; i < large->count; i += LANES) {
        uint32_t lanes = R3D_KERNEL(r3d_find_spans)(&table, tile, tables, large->keys + i, 0) &
                         vm_bits(vm_live(i, large->count));
        if (!lanes)
            continue;
        R3D_KERNEL(r3d_store_records)(tile, tables, large->keys + i, LANES, first_record + i);
        const uint32_t affine =
            t.has_face_color || !tile->list->view.perspective ? ALL_LANES : table.shallow;
        for (; lanes; lanes &= lanes - 1) {
            t.lane = r3d_lowest_bit(lanes);
            t.record = first_record + i + t.lane;
            t.id = first_id + i + t.lane;
            t.when = !at_once ? LATER : affine >> t.lane & 1 ? AT_ONCE : AT_ONCE_IN_PERSPECTIVE;
            if (t.when == LATER && tile->samples == 1)
                test_one_sample(&t);
            else if (LANES > 1 && t.when == LATER)
                test_four_samples(&t);
            else if (LANES > 4 && t.when == AT_ONCE)
                test_shallow(&t);
            else
                test_any(&t);
        }
    }
}

/* Makes room for the batch's records, and returns its bucket's part of their ids. */
static uint32_t take_bucket(r3d_tile *tile, const r3d_batch *batch) {
    uint32_t index = 0;
    while (index < tile->bucket_count &&
           (tile->buckets[index].paint != batch->paint ||
            tile->buckets[index].attributes != r3d_plane_attributes(batch)))
        index++;
    if (index == BUCKETS || tile->record_count + WORDS > RECORDS) {
        R3D_KERNEL(r3d_shade_records)(tile);
        for (uint32_t i = 0; i < tile->samples * SAMPLE_WORDS; i += LANES)
            vi_store(tile->ids + i, vi_and(vi_load(tile->ids + i), vi_set(-(1 << RANK_SHIFT))));
        index = 0;
    }
    r3d_bucket *bucket = &tile->buckets[index];
    if (index == tile->bucket_count) {
        *bucket = (r3d_bucket){batch->paint, r3d_plane_attributes(batch), {TILE, TILE, 0, 0}};
        tile->bucket_count++;
    }
    const r3d_scissor own = r3d_batch_box(tile, batch, 0), all = bucket->box;
    bucket->box = (r3d_scissor){own.left < all.left ? own.left : all.left,
                                own.top < all.top ? own.top : all.top,
                                own.right > all.right ? own.right : all.right,
                                own.bottom > all.bottom ? own.bottom : all.bottom};
    return (index + 1) << RECORD_BITS;
}

void R3D_KERNEL(r3d_record_batch)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    const uint32_t area =
        (uint32_t)(batch->right - batch->left) * (uint32_t)(batch->bottom - batch->top);
    const bool at_once =
        (r3d_plane_attributes(batch) & ~(uint32_t)R3D_HAS_FACE_COLOR) == SHADED_AT_ONCE &&
        tile->samples == 1 && !tile->slopes && area >= AT_ONCE_AREA * batch->count &&
        tile->record_count + WORDS <= RECORDS;
    batch_tables tables;
    triangle_keys large, thin[2];
    small_triangles small;
    small.list.count = thin[0].count = thin[1].count = 0;
    /* Drawing any apart changes the order, which only a depth test makes up for. */
    const bool any_order = tile->list->depth_test;
    if (R3D_KERNEL(r3d_find_triangles)(tile, batch, &tables, &large,
                                       any_order && !at_once ? &small : NULL) &&
        any_order)
        R3D_KERNEL(r3d_find_thin)(&tables, &large, thin);
    const uint32_t apart = thin[0].count + thin[1].count + small.list.count;
    if (!large.count && !apart)
        return;
    R3D_KERNEL(r3d_load_attributes)(&tables, batch);
    /* Else no record outlasts its batch. */
    const bool is_deferred = (apart || !at_once) && !tile->pass->depth_only;
    const uint32_t rank_id = rank << RANK_SHIFT,
                   bucket = is_deferred ? take_bucket(tile, batch) : 0;
    uint32_t next = tile->record_count;
    tables.flattens = at_once;
    test_large(tile, &tables, &large, next, rank_id + (at_once ? 0 : bucket) + next, at_once);
    tables.flattens = false;
    next += large.count;
    for (uint32_t k = 0; k < 2; next += thin[k++].count)
        if (thin[k].count)
            R3D_KERNEL(r3d_test_thin)(tile, &tables, &thin[k], k, next, rank_id + bucket + next);
    if (small.list.count) {
        R3D_KERNEL(r3d_store_records)(tile, &tables, small.list.keys, small.list.count, next);
        R3D_KERNEL(r3d_test_small)(tile, &small, next, rank_id + bucket + next);
    }
    if (is_deferred)
        tile->record_count = next + small.list.count;
}
