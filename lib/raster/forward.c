/* Kernel: the pixels that pass the depth test are packed into whole vectors before they are shaded,
 * since few triangles fill the vectors that they touch. */
#include "raster/forward.h"

#include "raster/depth_test.h"
#include "raster/interpolate.h"
#include "raster/records.h"
#include "raster/small.h"
#include "raster/spans.h"

/* A fragment is a word. Above its address are its record, the samples that it shows in, and those
 * that its triangle covers. */
enum { RECORD_SHIFT = 12, SHOWN_SHIFT = 20, COVERED_SHIFT = 24 };

typedef struct forward_batch {
    r3d_packet packet;
    uint32_t fragments[R3D_ROW + STRIP + MAX_LANES], count;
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

/* Shaded fragments. Lanes past the last have a sound record. */
typedef struct shaded_rows {
    _Alignas(64) uint32_t fragments[R3D_ROW + MAX_LANES], colors[R3D_ROW + MAX_LANES];
    uint32_t count;
} shaded_rows;

/* Leaves out those that are clear, unless the paint is opaque, and those that have none of these
 * bits. */
INLINE void list_shaded(const forward_batch *self, const uint32_t *fragments, uint32_t count,
                        uint32_t bits, shaded_rows *out) {
    const uint32_t solid = self->batch->paint->alpha == R3D_ALPHA_OPAQUE ? ALL_LANES : 0;
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vi fragment = vi_load(fragments + i), color = vi_load(self->packet.colors + i);
        const vm shows =
            vm_but(vm_live(i, count), vi_eq(vi_and(fragment, vi_set((int32_t)bits)), vi_set(0)));
        const uint32_t lanes = vm_bits(shows) & (solid | ~vm_bits(vi_eq(color, vi_set(0))));
        vi_append(out->fragments + total, fragment, lanes);
        total += vi_append(out->colors + total, color, lanes);
    }
    vi_store(out->fragments + total, vi_set((int32_t)*fragments));
    vi_store(out->colors + total, vi_set(0));
    out->count = total;
}

/* The depth at each pixel's centre, its steps, and its tolerance. */
INLINE vf4 depths_of(const float *planes, const uint32_t *fragments) {
    const vi fragment = vi_load(fragments);
    uint32_t records[LANES];
    for (uint32_t i = 0; i < LANES; i++)
        records[i] = fragments[i] >> (RECORD_SHIFT - 2) & 4 * 255;
    vf4 plane = vf4_gather_quads(planes, records);
    plane.x =
        value_at(vf3_of(plane), center_of(vi_column_of(fragment)), center_of(vi_row_of(fragment)));
    return plane;
}

static void keep_fragments(r3d_tile *tile, const shaded_rows *shaded) {
    float *quads = r3d_abuffer_extend(&tile->abuffer, shaded->count);
    const float *const planes = tile->planes;
    for (size_t i = 0, count = shaded->count; quads && i < count; i += LANES) {
        const vi fragment = vi_load(shaded->fragments + i);
        vf4_store_quads(
            quads + 4 * i,
            pack_layer((v_layer){vi_low_bits(fragment, RECORD_SHIFT), vi_shr(fragment, SHOWN_SHIFT),
                                 vi_load(shaded->colors + i),
                                 vf3_of(depths_of(planes, shaded->fragments + i))}));
    }
}

INLINE void list_samples(const forward_batch *self, const shaded_rows *shaded, uint32_t sample,
                         sample_rows *rows) {
    const float *const planes = self->tile->planes;
    const bool has_samples = self->tile->samples > 1;
    const vi first_id = vi_set((int32_t)self->first_id);
    for (size_t i = 0, count = shaded->count; i < count; i += LANES) {
        const vi fragment = vi_load(shaded->fragments + i);
        const vf4 plane = depths_of(planes, shaded->fragments + i);
        const vf depth =
            has_samples ? vf_add(plane.x, step_to_sample(vf3_of(plane), sample)) : plane.x;
        store_samples(
            rows, i,
            vi_add(vi_low_bits(fragment, RECORD_SHIFT), vi_set((int32_t)sample * SAMPLE_WORDS)),
            vi_or(record_in(fragment), first_id), depth, plane.w);
    }
}

static void put_down(const forward_batch *self, const shaded_rows *shaded, uint32_t sample) {
    const r3d_tile *tile = self->tile;
    float *const depths = tile->depths, *const slopes = tile->slopes;
    uint32_t *const ids = tile->ids, *const colors = tile->colors;
    const uint32_t *const own = shaded->colors, total = shaded->count;
    sample_rows rows;
    list_samples(self, shaded, sample, &rows);
    const bool blends = self->batch->paint->alpha == R3D_ALPHA_BLEND;
    if (!tile->list->depth_test) {
        for (size_t i = 0; i < total; i++) {
            uint32_t *const color = colors + rows.places[i];
            *color =
                blends ? vi_first(over(vi_set((int32_t)own[i]), vi_set((int32_t)*color))) : own[i];
            if (!blends)
                memcpy(depths + rows.places[i], rows.depths + i, sizeof *depths);
        }
        return;
    }
    for (size_t i = 0; i < total; i++) {
        const size_t place = rows.places[i];
        const uint32_t hidden = test_sample(depths, ids, &rows, i);
        colors[place] = own[i] ^ ((own[i] ^ colors[place]) & hidden);
        for (size_t k = 0; slopes && !hidden && k < 3; k++)
            slopes[place + k * r3d_buffer_words(tile->samples)] =
                tile->slope_quads[4 * (rows.ids[i] & 255) + k];
    }
}

/* Shades the fragments while there are at least `fewest`. */
static void shade_fragments(forward_batch *self, uint32_t fewest) {
    const r3d_tile *tile = self->tile;
    const r3d_batch *batch = self->batch;
    const uint32_t *next = self->fragments;
    while (self->count >= fewest) {
        const uint32_t count = self->count < R3D_ROW ? self->count : R3D_ROW;
        fill_packet(&self->packet, next, count, tile->samples);
        R3D_KERNEL(r3d_shade_packet)
        (tile, &self->packet, batch->paint, r3d_plane_attributes(batch));
        const bool sorts = r3d_is_sorted_here(tile->list, batch);
        for (uint32_t s = 0; s < (sorts ? 1 : tile->samples); s++) {
            shaded_rows shaded;
            list_shaded(self, next, count, (sorts ? 15u : 1u << s) << SHOWN_SHIFT, &shaded);
            if (sorts)
                keep_fragments(self->tile, &shaded);
            else
                put_down(self, &shaded, s);
        }
        next += count;
        self->count -= count;
    }
    for (uint32_t i = 0; i < self->count; i += LANES)
        vi_store(self->fragments + i, vi_load(next + i));
}

/* Where a triangle at these depths is in front of the strokes that the samples show. */
INLINE vm passes_strokes(const r3d_tile *tile, uint32_t record, size_t at, vf depth, vf tolerance) {
    const vf3 stroke = load_three(tile, tile->strokes + at),
              own = vf3_of_quad(tile->slope_quads + 4 * (size_t)record);
    const vf reach = vf_max(vf_abs(stroke.x), vf_abs(stroke.y));
    const vf at_center = vf_sub(depth_at_center(tile, depth, own, stroke, reach), tolerance);
    return vf_le(stroke.z, vf_max(at_center, vf_set(0)));
}

INLINE void add_triangle(forward_batch *self, const span_table *table, uint32_t lane,
                         uint32_t record, uint32_t samples, bool has_strokes) {
    const r3d_tile *tile = self->tile;
    const float *const depths = tile->depths;
    const float *const quad = tile->planes + 4 * (size_t)record;
    const vf3 plane = vf3_of_quad(quad);
    const vf tolerance = vf_set(quad[3]);
    const vi first =
        vi_add(vi_lane_numbers(),
               vi_set((int32_t)(record << RECORD_SHIFT | (uint32_t)(samples == 1) << SHOWN_SHIFT)));
    span_walker walker;
    start_walker(&walker, table, lane, samples);
    for (bool is_last = false; !is_last;) {
        uint32_t count = self->count;
        for (is_last = next_span(&walker); walker.at < walker.end; next_pixels(&walker)) {
            vi fragment = vi_add(first, vi_set((int32_t)walker.at));
            uint32_t lanes = 0;
            for (uint32_t s = 0; s < samples; s++) {
                const size_t at = (size_t)s * SAMPLE_WORDS + walker.at;
                const vm missed = walker_misses(&walker, s);
                const vf depth = value_at_sample(plane, walker.x, walker.y, samples, s);
                vm shown = vm_but(vf_le(vf_load(depths + at), vf_add(depth, tolerance)), missed);
                if (has_strokes)
                    shown = vm_and(shown, passes_strokes(tile, record, at, depth, tolerance));
                lanes |= vm_bits(shown);
                if (samples == 1)
                    break;
                fragment =
                    vi_select(missed, fragment, vi_or(fragment, vi_set(1 << (COVERED_SHIFT + s))));
                fragment =
                    vi_select(shown, vi_or(fragment, vi_set(1 << (SHOWN_SHIFT + s))), fragment);
            }
            count += vi_append(self->fragments + count, fragment, lanes);
        }
        self->count = count;
        /* Only between spans, which are the same for any width of vector. */
        if (count >= R3D_ROW)
            shade_fragments(self, R3D_ROW);
    }
}

typedef void triangle_adder(forward_batch *self, const span_table *table, uint32_t lane,
                            uint32_t record);

static void add_one_sample(forward_batch *self, const span_table *table, uint32_t lane,
                           uint32_t record) {
    add_triangle(self, table, lane, record, 1, false);
}

static void add_four_samples(forward_batch *self, const span_table *table, uint32_t lane,
                             uint32_t record) {
    add_triangle(self, table, lane, record, 4, false);
}

static void add_any(forward_batch *self, const span_table *table, uint32_t lane, uint32_t record) {
    add_triangle(self, table, lane, record, self->tile->samples, self->tile->strokes != NULL);
}

void R3D_KERNEL(r3d_draw_triangles)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    batch_tables tables;
    triangle_keys list;
    R3D_KERNEL(r3d_find_triangles)(tile, batch, &tables, &list, NULL);
    if (!list.count)
        return;
    R3D_KERNEL(r3d_load_attributes)(&tables, batch);
    /* Only for wide vectors is a copy with its constants folded in worth its size. */
    triangle_adder *const add = LANES <= 4 || tile->strokes ? add_any
                                : tile->samples == 1        ? add_one_sample
                                                            : add_four_samples;
    forward_batch self;
    self.count = 0;
    self.tile = tile;
    self.batch = batch;
    self.first_id = rank << RANK_SHIFT;
    for (uint32_t i = 0; i < list.count && !tile->abuffer.overflowed; i += LANES) {
        span_table table;
        uint32_t lanes = R3D_KERNEL(r3d_find_spans)(&table, tile, &tables, list.keys + i, 0) &
                         vm_bits(vm_live(i, list.count));
        if (!lanes)
            continue;
        R3D_KERNEL(r3d_store_records)(tile, &tables, list.keys + i, LANES, i);
        for (; lanes; lanes &= lanes - 1)
            add(&self, &table, r3d_lowest_bit(lanes), i + r3d_lowest_bit(lanes));
    }
    shade_fragments(&self, 1);
}
