/* Kernel: the pixels that pass the depth test are packed into whole vectors before they are shaded,
 * since few triangles fill the vectors that they touch. */
#include "raster/forward.h"

#include "raster/cells.h"
#include "raster/depth_test.h"
#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/small.h"

/* A fragment is a word. Above its address are its record, the samples that it shows in, and those
 * that its triangle covers. */
enum { RECORD_SHIFT = 12, SHOWN_SHIFT = 20, COVERED_SHIFT = 24 };

/* Fragments are shaded at the end of a batch, or of a triangle once this many wait. Neither depends
 * on the width of a vector, and so nor does what the early depth test sees. */
enum { ENOUGH = 2048 };

/* A place in the queue of fragments, and that of its cell. */
typedef struct queue_place {
    uint32_t *fragment;
    uint16_t *lanes;
} queue_place;

typedef struct forward_batch {
    r3d_packet packet;
    span_table table;
    triangle_cells cells;
    _Alignas(64) uint32_t fragments[ENOUGH + TILE_PIXELS + MAX_LANES];
    uint16_t lanes[ENOUGH + TILE_PIXELS / LANES + 1]; /* for each cell that has fragments, where */
    queue_place end;
    r3d_tile *tile;
    const r3d_batch *batch;
    uint32_t first_id;
} forward_batch;

INLINE vm has_bit(vi words, uint32_t bit) { return vi_is_negative(vi_shl(words, 31 - bit)); }
INLINE vi record_in(vi fragment) { return vi_low_bits(vi_shr(fragment, RECORD_SHIFT), 8); }
INLINE vf center_of(vi pixel) { return vf_add(vf_of(pixel), vf_set(0.5f)); }

/* A pixel is shaded at its centre if all is covered, else at the first sample that is. */
static void fill_packet(r3d_packet *packet, const uint32_t *fragments, uint32_t count,
                        uint32_t samples) {
    for (uint32_t i = 0; i < count; i += LANES) {
        const vi fragment =
            vi_select(vm_live(i, count), vi_load(fragments + i), vi_set((int32_t)fragments[0]));
        vf x = vf_set(0.5f), y = x;
        for (uint32_t s = 4; samples == 4 && s-- > 0;) {
            const vm here = vm_and(has_bit(fragment, COVERED_SHIFT + s),
                                   vi_lt(fragment, vi_set(15 << COVERED_SHIFT)));
            x = vf_select(here, vf_set(in_pixels(sample_x(4, s))), x);
            y = vf_select(here, vf_set(in_pixels(sample_y(4, s))), y);
        }
        vi_store(packet->records + i, vi_shl(record_in(fragment), 2));
        vf_store(packet->x + i, vf_add(vf_of(vi_column_of(fragment)), x));
        vf_store(packet->y + i, vf_add(vf_of(vi_row_of(fragment)), y));
    }
    packet->count = (count + LANES - 1) / LANES * LANES;
}

/* Puts the packet's fragments in the A-buffer, but for those that are clear. */
static void keep_fragments(r3d_tile *tile, r3d_packet *packet, const uint32_t *all,
                           uint32_t count) {
    _Alignas(64) uint32_t fragments[R3D_ROW + MAX_LANES], colors[R3D_ROW + MAX_LANES];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vi color = vi_load(packet->colors + i);
        const uint32_t lanes = vm_bits(vm_but(vm_live(i, count), vi_eq(color, vi_set(0))));
        vi_append(fragments + kept, vi_load(all + i), lanes);
        kept += vi_append(colors + kept, color, lanes);
    }
    vi_store(fragments + kept, vi_set((int32_t)*all));
    vi_store(colors + kept, vi_set(0));
    float *quads = r3d_abuffer_extend(&tile->abuffer, kept);
    const float *const planes = tile->planes;
    for (size_t i = 0; quads && i < kept; i += LANES) {
        const vi fragment = vi_load(fragments + i);
        uint32_t records[LANES];
        vi_store(records, vi_shl(record_in(fragment), 2));
        vf3 depth = vf_gather_quads(planes, records);
        depth.x =
            value_at(depth, center_of(vi_column_of(fragment)), center_of(vi_row_of(fragment)));
        vf4_store_quads(quads + 4 * i, pack_layer((v_layer){vi_low_bits(fragment, RECORD_SHIFT),
                                                            vi_shr(fragment, SHOWN_SHIFT),
                                                            vi_load(colors + i), depth}));
    }
}

/* Spreads the packet's `count` fragments, from `next` on, over their cells again. Returns the first
 * cell that it does not hold whole. `is_plain` for cut-outs with a depth test,
 * and no strokes to be tested against them. */
INLINE queue_place put_down(const forward_batch *self, queue_place next, uint32_t count,
                            uint32_t samples, bool is_plain) {
    const r3d_tile *tile = self->tile;
    float *const depths = tile->depths;
    const float *const planes = tile->planes;
    uint32_t *const ids = tile->ids, *const colors = tile->colors;
    const r3d_alpha alpha = self->batch->paint->alpha;
    /* An opaque paint that is clear erases, so it gets a colour that nothing premultiplied has. */
    const vi clear = vi_set(!is_plain && alpha == R3D_ALPHA_OPAQUE ? 0x00FFFFFF : 0);
    const uint32_t first_id = self->first_id;
    for (uint32_t i = 0, own; i < count && (own = count_lanes(*next.lanes)) <= count - i;
         i += own, next.fragment += own, next.lanes++) {
        const uint32_t record = *next.fragment >> RECORD_SHIFT & 255,
                       address = *next.fragment % TILE_PIXELS / LANES * LANES;
        const float *const quad = planes + 4 * (size_t)record;
        const vi color = vi_expand(self->packet.colors + i, *next.lanes);
        const vi shown =
            vi_select(vi_eq(color, clear), vi_set(0), vi_expand(next.fragment, *next.lanes));
        const vf3 centers = centers_at(address);
        ROLLED
        for (uint32_t s = 0; s < samples; s++) {
            const size_t at = (size_t)s * SAMPLE_WORDS + address;
            const vm missed = is_plain && samples == 1
                                  ? vi_eq(color, clear)
                                  : vi_eq(vi_and(shown, vi_set(1 << (SHOWN_SHIFT + s))), vi_set(0));
            const vf depth = value_at_sample(vf3_of_quad(quad), centers.x, centers.y, samples, s);
            const vi under = vi_load(colors + at);
            if (is_plain || tile->list->depth_test) {
                const vm wins = test_depths(depths + at, ids + at, depth, vf_set(quad[3]),
                                            vi_set((int32_t)(first_id | record)), missed);
                vi_store(colors + at, vi_select(wins, color, under));
                if (!is_plain && tile->slopes)
                    store_three(tile, tile->slopes + at, wins,
                                vf3_of_quad(tile->slope_quads + 4 * (size_t)record));
            } else if (alpha == R3D_ALPHA_BLEND) {
                vi_store(colors + at, vi_select(missed, under, over(color, under)));
            } else {
                vi_store(colors + at, vi_select(missed, under, color));
                vf_store(depths + at, vf_select(missed, vf_load(depths + at), depth));
            }
        }
    }
    return next;
}

SELDOM queue_place put_any(const forward_batch *self, queue_place next, uint32_t count) {
    return put_down(self, next, count, self->tile->samples, false);
}

static void shade_fragments(forward_batch *self) {
    r3d_tile *tile = self->tile;
    const r3d_batch *batch = self->batch;
    const bool is_plain = LANES > 1 && tile->list->depth_test && !tile->slopes &&
                          batch->paint->alpha == R3D_ALPHA_CUTOUT;
    for (queue_place next = {self->fragments, self->lanes}; next.fragment < self->end.fragment;) {
        const ptrdiff_t left = self->end.fragment - next.fragment;
        const uint32_t count = left < R3D_ROW ? (uint32_t)left : R3D_ROW;
        fill_packet(&self->packet, next.fragment, count, tile->samples);
        R3D_KERNEL(r3d_shade_packet)
        (tile, &self->packet, batch->paint, r3d_plane_attributes(batch));
        if (r3d_is_sorted_here(tile->list, batch)) {
            keep_fragments(tile, &self->packet, next.fragment, count);
            next.fragment += count;
        } else if (is_plain && tile->samples == 1) {
            next = put_down(self, next, count, 1, true);
        } else if (is_plain) {
            next = put_down(self, next, count, 4, true);
        } else {
            next = put_any(self, next, count);
        }
    }
    self->end = (queue_place){self->fragments, self->lanes};
}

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
    const r3d_tile *tile = self->tile;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = r3d_lowest_bit(lanes);
        const early_test test = start_test(tile->depths, tile->planes, first_record + lane);
        queue_place end = self->end;
        span_walker walker;
        start_walker(&walker, &self->table, lane, samples);
        for (bool is_last = false; !is_last;)
            for (is_last = next_span(&walker); walker.cell.at < walker.end; next_pixels(&walker))
                add_cell(&end, tile, &test, &walker.cell, samples, has_strokes);
        self->end = end;
        if (end.fragment >= self->fragments + ENOUGH)
            shade_fragments(self);
    }
}

/* Returns false, and adds none, if the triangles must be walked. */
INLINE bool add_listed(forward_batch *self, uint32_t lanes, uint32_t first_record) {
    triangle_cells *cells = &self->cells;
    if (!R3D_KERNEL(r3d_list_cells)(cells, &self->table, lanes) ||
        cells->count > TILE_PIXELS / LANES)
        return false;
    const float *const depths = self->tile->depths, *const planes = self->tile->planes;
    queue_place end = self->end;
    for (size_t i = 0, count = cells->count; i < count; i++) {
        const early_test test =
            start_test(depths, planes, first_record + (uint32_t)lane_of_cell(cells->words[i]));
        v_cell cell;
        read_cell(&cell, cells, &self->table, i, 1);
        add_cell(&end, self->tile, &test, &cell, 1, false);
    }
    if (end.fragment >= self->fragments + ENOUGH)
        return false;
    self->end = end;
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
    walk(self, lanes, first_record, self->tile->samples, self->tile->strokes != NULL);
}

void R3D_KERNEL(r3d_draw_triangles)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    batch_tables tables;
    triangle_keys list;
    R3D_KERNEL(r3d_find_triangles)(tile, batch, &tables, &list, NULL);
    if (!list.count)
        return;
    R3D_KERNEL(r3d_load_attributes)(&tables, batch);
    forward_batch self;
    self.end = (queue_place){self.fragments, self.lanes};
    self.tile = tile;
    self.batch = batch;
    self.first_id = rank << RANK_SHIFT;
    for (uint32_t i = 0; i < list.count && !tile->abuffer.overflowed; i += LANES) {
        const uint32_t lanes =
            R3D_KERNEL(r3d_find_spans)(&self.table, tile, &tables, list.keys + i, 0) &
            vm_bits(vm_live(i, list.count));
        if (!lanes)
            continue;
        R3D_KERNEL(r3d_store_records)(tile, &tables, list.keys + i, LANES, i);
        /* Only for wide vectors is a copy with its constants folded in worth its size. */
        if (LANES == 1 || tile->strokes)
            add_any(&self, lanes, i);
        else
            (tile->samples == 1 ? add_one_sample : add_four_samples)(&self, lanes, i);
    }
    shade_fragments(&self);
}
