/* Kernel: finds the fragments that may show, and queues them. */
#include "raster/forward.h"

#include "raster/cells.h"
#include "raster/queue.h"
#include "raster/records.h"
#include "raster/small.h"

typedef struct forward_batch {
    span_table table; /* of the vector of triangles at hand, as are the cells */
    triangle_cells cells;
    fragment_queue queue;
} forward_batch;

/* Where a triangle at these depths is in front of the strokes that the samples show. */
INLINE vm passes_strokes(const r3d_tile *tile, uint32_t record, size_t at, vf depth, vf tolerance) {
    const vf3 stroke = load_three(tile, tile->strokes + at),
              own = vf3_of_quad(tile->slope_quads + 4 * (size_t)record);
    const vf reach = vf_max(vf_abs(stroke.x), vf_abs(stroke.y));
    const vf at_center = vf_sub(depth_at_center(tile, depth, own, stroke, reach), tolerance);
    return vf_le(stroke.z, vf_max(at_center, vf_set(0)));
}

/* The depths of a tile, and one triangle as it is tested against them. */
typedef struct early_test {
    const float *depths;
    uint32_t record;
    vf3 plane;
    vf tolerance;
} early_test;

INLINE early_test start_test(const float *depths, const float *planes, uint32_t record) {
    const float *const quad = planes + 4 * (size_t)record;
    return (early_test){depths, record, vf3_of_quad(quad), vf_set(quad[3])};
}

/* Appends the cell's fragments that may show. */
INLINE void add_cell(queue_place *end, const r3d_tile *tile, const early_test *test,
                     const v_cell *cell, uint32_t samples, bool has_strokes) {
    const uint32_t first =
        test->record << RECORD_SHIFT | (uint32_t)(samples == 1) << SHOWN_SHIFT | (uint32_t)cell->at;
    vi fragment = vi_add(vi_lane_numbers(), vi_set((int32_t)first));
    uint32_t lanes = 0;
    for (uint32_t s = 0; s < samples; s++) {
        const size_t at = (size_t)s * SAMPLE_WORDS + cell->at;
        const vm missed = cell_misses(cell, s);
        const vf depth = value_at_sample(test->plane, cell->x, cell->y, samples, s);
        vm shown =
            vm_but(vf_le(vf_load(test->depths + at), vf_add(depth, test->tolerance)), missed);
        if (has_strokes)
            shown = vm_and(shown, passes_strokes(tile, test->record, at, depth, test->tolerance));
        lanes |= vm_bits(shown);
        if (samples == 1)
            break;
        fragment = vi_select(missed, fragment, vi_or(fragment, vi_set(1 << (COVERED_SHIFT + s))));
        fragment = vi_select(shown, vi_or(fragment, vi_set(1 << (SHOWN_SHIFT + s))), fragment);
    }
    end->fragment += vi_append(end->fragment, fragment, lanes);
    *end->lanes = (uint16_t)lanes;
    end->lanes += lanes != 0;
}

INLINE void walk(forward_batch *self, uint32_t lanes, uint32_t first_record, uint32_t samples,
                 bool has_strokes) {
    const r3d_tile *tile = self->queue.tile;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = r3d_lowest_bit(lanes);
        const early_test test = start_test(tile->depths, tile->planes, first_record + lane);
        queue_place end = self->queue.end;
        span_walker walker;
        start_walker(&walker, &self->table, lane, samples);
        for (bool is_last = false; !is_last;)
            for (is_last = next_span(&walker); walker.cell.at < walker.end; next_pixels(&walker))
                add_cell(&end, tile, &test, &walker.cell, samples, has_strokes);
        self->queue.end = end;
        if (has_enough(&self->queue, end))
            R3D_KERNEL(r3d_shade_queue)(&self->queue);
    }
}

/* Returns false, and adds none, if the triangles must be walked. */
INLINE bool add_listed(forward_batch *self, uint32_t lanes, uint32_t first_record) {
    triangle_cells *cells = &self->cells;
    if (!R3D_KERNEL(r3d_list_cells)(cells, &self->table, lanes) ||
        cells->count > TILE_PIXELS / LANES)
        return false;
    const float *const depths = self->queue.tile->depths, *const planes = self->queue.tile->planes;
    queue_place end = self->queue.end;
    for (size_t i = 0, count = cells->count; i < count; i++) {
        const size_t lane = lane_of_cell(cells->words[i]);
        const early_test test = start_test(depths, planes, first_record + (uint32_t)lane);
        v_cell cell;
        read_cell(&cell, cells, i);
        read_sample(&cell, &self->table, lane, 0);
        add_cell(&end, self->queue.tile, &test, &cell, 1, false);
    }
    if (has_enough(&self->queue, end))
        return false;
    self->queue.end = end;
    return true;
}

NOINLINE void add_one_sample(forward_batch *self, uint32_t lanes, uint32_t first_record) {
    if (!LISTS_CELLS || !add_listed(self, lanes, first_record))
        walk(self, lanes, first_record, 1, false);
}

NOINLINE void add_four_samples(forward_batch *self, uint32_t lanes, uint32_t first_record) {
    walk(self, lanes, first_record, 4, false);
}

SELDOM void add_any(forward_batch *self, uint32_t lanes, uint32_t first_record) {
    walk(self, lanes, first_record, self->queue.tile->samples, self->queue.tile->strokes != NULL);
}

void R3D_KERNEL(r3d_draw_triangles)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    batch_tables tables;
    triangle_keys list;
    R3D_KERNEL(r3d_find_triangles)(tile, batch, &tables, &list, NULL);
    if (!list.count)
        return;
    R3D_KERNEL(r3d_load_attributes)(&tables, batch);
    _Static_assert(sizeof(forward_batch) <= 4 * (size_t)FORWARD_WORDS, "the tile has room for it");
    forward_batch *const self = tile->forward_room;
    self->queue.end = start_of(&self->queue);
    self->queue.tile = tile;
    self->queue.batch = batch;
    self->queue.first_id = rank << RANK_SHIFT;
    for (uint32_t i = 0; i < list.count && !tile->abuffer.overflowed; i += LANES) {
        const uint32_t lanes =
            R3D_KERNEL(r3d_find_spans)(&self->table, tile, &tables, list.keys + i, 0) &
            vm_bits(vm_live(i, list.count));
        if (!lanes)
            continue;
        R3D_KERNEL(r3d_store_records)(tile, &tables, list.keys + i, LANES, i);
        if (LANES == 1 || tile->strokes)
            add_any(self, lanes, i);
        else
            (tile->samples == 1 ? add_one_sample : add_four_samples)(self, lanes, i);
    }
    R3D_KERNEL(r3d_shade_queue)(&self->queue);
}
