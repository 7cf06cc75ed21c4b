/* Kernel: within the depth tolerance the triangle that the list gives later wins, whichever is
 * drawn first. */
#include "raster/visibility.h"

#include "raster/cells.h"
#include "raster/deferred.h"
#include "raster/depth_test.h"
#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/small.h"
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

/* A vector of triangles, and the records and ids that count from their first. */
typedef struct large_triangles {
    span_table table;
    triangle_cells cells;
    const r3d_tile *tile;
    uint32_t record, id;
    bool has_face_color;
} large_triangles;

/* The tile's buffers, and one triangle as it goes into them. */
typedef struct triangle_test {
    float *depths;
    uint32_t *ids, *colors;
    vi id;
    vf tolerance;
    vf3 planes[4];
} triangle_test;

INLINE void take_triangle(triangle_test *test, const r3d_tile *tile, const float *quad, uint32_t id,
                          shading_time when) {
    test->id = vi_set((int32_t)id);
    test->tolerance = vf_set(quad[3]);
    for (uint32_t k = 0; k < (when == LATER ? 1 : 4); k++)
        test->planes[k] = vf3_of_quad(quad + k * tile->plane_size);
}

INLINE void test_cell(const triangle_test *t, const v_cell *cell, uint32_t sample, vf depth,
                      shading_time when) {
    const vm missed = cell_misses(cell, sample);
    /* For vectors the branch costs more than it saves. */
    if (LANES == 1 && vm_bits(missed))
        return;
    const size_t at = (size_t)sample * SAMPLE_WORDS + cell->at;
    const vm wins = test_depths(t->depths + at, t->ids + at, depth, t->tolerance, t->id, missed);
    if (when == LATER)
        return;
    const vi color = shade_at_once(t->planes + 1, cell->x, cell->y,
                                   weight_at(when == AT_ONCE_IN_PERSPECTIVE, depth));
    vi_store(t->colors + at, vi_select(wins, color, vi_load(t->colors + at)));
}

INLINE triangle_test start_test(const r3d_tile *tile) {
    return (triangle_test){.depths = tile->depths, .ids = tile->ids, .colors = tile->colors};
}

INLINE void walk(const large_triangles *all, uint32_t lane, uint32_t samples, shading_time when) {
    const float *const quad = all->tile->planes + 4 * (size_t)(all->record + lane);
    triangle_test test = start_test(all->tile);
    take_triangle(&test, all->tile, quad, all->id + lane, when);
    for (uint32_t k = 1; when == AT_ONCE && all->has_face_color && k < 4; k++)
        test.planes[k] = vf3_set(quad[all->tile->plane_size + k - 1], 0, 0);
    span_walker walker;
    start_walker(&walker, &all->table, lane, samples);
    for (bool is_last = false; !is_last;)
        for (is_last = next_span(&walker); walker.cell.at < walker.end; next_pixels(&walker))
            for (uint32_t s = 0; s < samples; s++)
                test_cell(&test, &walker.cell, s,
                          value_at_sample(test.planes[0], walker.cell.x, walker.cell.y, samples, s),
                          when);
}

INLINE void test_list(const large_triangles *all, uint32_t samples, shading_time when) {
    const float *const quads = all->tile->planes + 4 * (size_t)all->record;
    _Alignas(64) uint32_t ids[LANES], records[LANES];
    _Alignas(64) float to_sample[4][LANES];
    vi_store(ids, vi_add(vi_lane_numbers(), vi_set((int32_t)all->id)));
    vi_store(records, vi_shl(vi_lane_numbers(), 2));
    for (uint32_t s = 0; samples > 1 && s < samples; s++)
        vf_store(to_sample[s], step_to_sample(vf_gather_quads(quads, records), s));
    triangle_test test = start_test(all->tile);
    for (size_t i = 0, count = all->cells.count; i < count; i++) {
        const size_t lane = lane_of_cell(all->cells.words[i]);
        take_triangle(&test, all->tile, quads + 4 * lane, ids[lane], when);
        v_cell cell;
        read_cell(&cell, &all->cells, i);
        const vf depth = value_at(test.planes[0], cell.x, cell.y);
        for (uint32_t s = 0; s < samples; s++) {
            read_sample(&cell, &all->table, lane, s);
            test_cell(&test, &cell, s,
                      samples == 1 ? depth : vf_add(depth, vf_set(to_sample[s][lane])), when);
        }
    }
}

/* Each is a function of its own, so that it has all the registers to itself. */
NOINLINE void list_one_sample(const large_triangles *all) { test_list(all, 1, LATER); }
NOINLINE void list_four_samples(const large_triangles *all) { test_list(all, 4, LATER); }
NOINLINE void list_shallow(const large_triangles *all) { test_list(all, 1, AT_ONCE); }
NOINLINE void walk_one_sample(const large_triangles *all, uint32_t lane) {
    walk(all, lane, 1, LATER);
}
NOINLINE void walk_four_samples(const large_triangles *all, uint32_t lane) {
    walk(all, lane, 4, LATER);
}
NOINLINE void walk_any(const large_triangles *all, uint32_t lane, shading_time when) {
    walk(all, lane, LANES == 1 ? all->tile->samples : 1, when);
}

static void test_vector(large_triangles *all, uint32_t lanes, bool at_once) {
    const uint32_t samples = all->tile->samples;
    const uint32_t affine =
        all->has_face_color || !all->tile->list->view.perspective ? ALL_LANES : all->table.shallow;
    /* Only for the widest vectors does a list pay at four samples. */
    if (LISTS_CELLS &&
        (at_once ? !all->has_face_color && !(lanes & ~affine) : LANES > 8 || samples == 1) &&
        R3D_KERNEL(r3d_list_cells)(&all->cells, &all->table, lanes)) {
        (at_once                      ? list_shallow
         : LANES <= 8 || samples == 1 ? list_one_sample
                                      : list_four_samples)(all);
        return;
    }
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = r3d_lowest_bit(lanes);
        if (!at_once && samples == 1)
            walk_one_sample(all, lane);
        else if (LANES > 1 && !at_once)
            walk_four_samples(all, lane);
        else
            walk_any(all, lane,
                     !at_once             ? LATER
                     : affine >> lane & 1 ? AT_ONCE
                                          : AT_ONCE_IN_PERSPECTIVE);
    }
}

static void test_large(const r3d_tile *tile, const batch_tables *tables, const triangle_keys *large,
                       uint32_t first_record, uint32_t first_id, bool at_once) {
    large_triangles all;
    all.tile = tile;
    all.has_face_color = tables->face_colors != NULL;
    for (uint32_t i = 0; i < large->count; i += LANES) {
        const uint32_t lanes =
            R3D_KERNEL(r3d_find_spans)(&all.table, tile, tables, large->keys + i, 0) &
            vm_bits(vm_live(i, large->count));
        if (!lanes)
            continue;
        all.record = first_record + i;
        all.id = first_id + i;
        R3D_KERNEL(r3d_store_records)(tile, tables, large->keys + i, LANES, all.record);
        test_vector(&all, lanes, at_once);
    }
}

INLINE bool has_room(const r3d_tile *tile) {
    return 4 * ((size_t)tile->record_count + WORDS) <= tile->plane_size;
}

/* Makes room for the batch's records, and returns its bucket's part of their ids. */
static uint32_t take_bucket(r3d_tile *tile, const r3d_batch *batch) {
    uint32_t index = 0;
    while (index < tile->bucket_count &&
           (tile->buckets[index].paint != batch->paint ||
            tile->buckets[index].attributes != r3d_plane_attributes(batch)))
        index++;
    if (index == BUCKETS || !has_room(tile)) {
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
        has_room(tile);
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
    /* Shading will read these, which in a crowd of materials are in no cache. */
    const r3d_material *material = batch->paint->material;
    r3d_prefetch(&material->shininess);
    r3d_prefetch(&material->normal_map);
    r3d_prefetch(&material->kind);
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
