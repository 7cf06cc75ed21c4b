/* Kernel. */
#include "raster/queue.h"

#include "raster/depth_test.h"
#include "raster/interpolate.h"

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
static void keep_fragments(r3d_tile *tile, const r3d_packet *packet, const uint32_t *all,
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
 * cell that it does not hold whole. `is_plain` for cut-outs with a depth test, and no strokes to be
 * tested against them. */
INLINE queue_place put_down(const fragment_queue *queue, const r3d_packet *packet, queue_place next,
                            uint32_t count, uint32_t samples, bool is_plain) {
    const r3d_tile *tile = queue->tile;
    float *const depths = tile->depths;
    const float *const planes = tile->planes;
    uint32_t *const ids = tile->ids, *const colors = tile->colors;
    const r3d_alpha alpha = queue->batch->paint->alpha;
    /* Clear fragments are left out, unless they erase. No premultiplied colour is this one. */
    const vi clear = vi_set(!is_plain && alpha == R3D_ALPHA_OPAQUE ? 0x00FFFFFF : 0);
    const uint32_t first_id = queue->first_id;
    for (uint32_t i = 0, own; i < count && (own = count_lanes(*next.lanes)) <= count - i;
         i += own, next.fragment += own, next.lanes++) {
        const uint32_t record = *next.fragment >> RECORD_SHIFT & 255,
                       address = *next.fragment % TILE_PIXELS / LANES * LANES;
        const float *const quad = planes + 4 * (size_t)record;
        const vi color = vi_expand(packet->colors + i, *next.lanes);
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

SELDOM queue_place put_any(const fragment_queue *queue, const r3d_packet *packet, queue_place next,
                           uint32_t count) {
    return put_down(queue, packet, next, count, queue->tile->samples, false);
}

void R3D_KERNEL(r3d_shade_queue)(fragment_queue *queue) {
    r3d_tile *tile = queue->tile;
    const r3d_batch *batch = queue->batch;
    const bool is_plain = LANES > 1 && tile->list->depth_test && !tile->slopes &&
                          batch->paint->alpha == R3D_ALPHA_CUTOUT;
    r3d_packet packet;
    for (queue_place next = start_of(queue); next.fragment < queue->end.fragment;) {
        const ptrdiff_t left = queue->end.fragment - next.fragment;
        const uint32_t count = left < R3D_ROW ? (uint32_t)left : R3D_ROW;
        fill_packet(&packet, next.fragment, count, tile->samples);
        R3D_KERNEL(r3d_shade_packet)
        (tile, &packet, batch->paint, r3d_plane_attributes(batch));
        if (r3d_is_sorted_here(tile->list, batch)) {
            keep_fragments(tile, &packet, next.fragment, count);
            next.fragment += count;
        } else if (is_plain && tile->samples == 1) {
            next = put_down(queue, &packet, next, count, 1, true);
        } else if (is_plain) {
            next = put_down(queue, &packet, next, count, 4, true);
        } else {
            next = put_any(queue, &packet, next, count);
        }
    }
    queue->end = start_of(queue);
}
