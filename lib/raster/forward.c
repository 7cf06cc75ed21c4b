/* Kernel. */
#include "raster/forward.h"

#include "raster/blocks.h"
#include "raster/interpolate.h"

/* What goes with each vector of the packet. */
typedef struct tested_pixels {
    vm wins[4];
    vf depths[4];
    uint32_t address;
    uint32_t *kept; /* its colours' place in the A-buffer */
} tested_pixels;

static void put_down(const r3d_tile *tile, const r3d_packet *packet, r3d_alpha alpha,
                     const tested_pixels *waiting) {
    for (uint32_t i = 0; i < packet->count; i += LANES, waiting++) {
        const vi color = vi_load(packet->colors + i);
        for (size_t s = 0; s < tile->samples; s++) {
            const size_t at = s * TILE_PIXELS + waiting->address;
            const vi under = vi_load(tile->colors + at);
            const vm wins = alpha == R3D_ALPHA_CUTOUT
                                ? vm_but(waiting->wins[s], vi_eq(color, vi_set(0)))
                                : waiting->wins[s];
            vi_store(tile->colors + at,
                     vi_select(wins, alpha == R3D_ALPHA_BLEND ? over(color, under) : color, under));
            if (alpha == R3D_ALPHA_BLEND)
                continue;
            vf_store(tile->depths + at,
                     vf_select(wins, waiting->depths[s], vf_load(tile->depths + at)));
            if (tile->slopes)
                store_three(tile, tile->slopes + at, wins,
                            vf3_of_quad(tile->slope_quads + packet->records[i]));
        }
    }
}

static void finish_packet(const r3d_tile *tile, r3d_packet *packet, const r3d_batch *batch,
                          const tested_pixels *waiting) {
    R3D_KERNEL(r3d_shade_packet)(tile, packet, batch->paint, batch->attributes);
    if (r3d_is_sorted_here(tile->list, batch))
        for (uint32_t i = 0; i < packet->count; i += LANES)
            vi_store(waiting[i / LANES].kept, vi_load(packet->colors + i));
    else
        put_down(tile, packet, batch->paint->alpha, waiting);
    packet->count = 0;
}

/* Where triangle i, at these depths, is in front of what the samples show. */
INLINE vm passes(const r3d_tile *tile, const block_list *list, uint32_t i, size_t at, vf depth) {
    const vf tolerance = vf_set(list->tolerance[i]);
    const vm over_faces = vf_le(vf_load(tile->depths + at), vf_add(depth, tolerance));
    if (!tile->strokes)
        return over_faces;
    const vf3 stroke = load_three(tile, tile->strokes + at),
              own = vf3_of_quad(tile->slope_quads + 4 * (size_t)i);
    const vf reach = vf_max(vf_abs(stroke.x), vf_abs(stroke.y));
    const vf at_center = vf_sub(depth_at_center(tile, depth, own, stroke, reach), tolerance);
    return vm_and(over_faces, vf_le(stroke.z, vf_max(at_center, vf_set(0))));
}

/* Tests one vector of block n, and adds it to the packet if any sample shows. Returns those that
 * do, as r3d_block_layer has them. */
INLINE uint64_t add_pixels(const r3d_tile *tile, r3d_packet *packet, const block_list *list,
                           uint32_t n, uint32_t part, uint32_t samples, tested_pixels *out) {
    const uint32_t i = triangle_of(list, n);
    vf x = vf_set(0.5f), y = x;
    vm all = vi_eq(vi_set(0), vi_set(0));
    uint64_t shown = 0;
    out->address = block_address(list, n) + part;
    for (uint32_t s = samples; s-- > 0;) {
        const vm covered = block_coverage(list, n, s, part);
        out->depths[s] = block_depth(list, n, s, part);
        out->wins[s] = vm_and(
            covered, passes(tile, list, i, (size_t)s * TILE_PIXELS + out->address, out->depths[s]));
        shown = shown << BLOCK | vm_bits(out->wins[s]);
        all = vm_and(all, covered);
        x = vf_select(covered, vf_set(in_pixels(sample_x(samples, s))), x);
        y = vf_select(covered, vf_set(in_pixels(sample_y(samples, s))), y);
    }

    const vf3 center = centers_at(out->address);
    const vf zero = vf_set(0), half = vf_set(0.5f);
    vi_store(packet->records + packet->count, vi_set(4 * (int32_t)i));
    vf_store(packet->x + packet->count, vf_add(center.x, vf_select(all, zero, vf_sub(x, half))));
    vf_store(packet->y + packet->count, vf_add(center.y, vf_select(all, zero, vf_sub(y, half))));
    packet->count += shown ? LANES : 0;
    return shown << part;
}

/* Each triangle's first corner. Depths that are measured from there are the same in any scissor. */
typedef struct anchors {
    float x[LANES], y[LANES], depth[LANES];
} anchors;

/* Keeps block n, whose vectors wait from `first` up to `end`. */
INLINE bool keep_block(r3d_tile *tile, const block_list *list, const anchors *from, uint32_t n,
                       uint64_t shown, tested_pixels *first, const tested_pixels *end) {
    const uint32_t i = triangle_of(list, n), address = block_address(list, n);
    const uint32_t x = address / STRIP * 4 + 2, y = address % STRIP / 4 + 2;
    const float dx = list->depth[1][i], dy = list->depth[2][i];
    const float depth =
        from->depth[i] + (dx * ((float)x - from->x[i]) + dy * ((float)y - from->y[i]));
    uint32_t *colors = r3d_abuffer_add(&tile->abuffer, address,
                                       (r3d_block_layer){shown, depth, dx, dy, list->tolerance[i]});
    for (; colors && first < end; first++)
        first->kept = colors + first->address % BLOCK;
    return colors != NULL;
}

INLINE void draw_blocks(r3d_tile *tile, const r3d_batch *batch, const block_list *list,
                        const anchors *from, uint32_t samples) {
    tested_pixels waiting[R3D_ROW / LANES];
    r3d_packet own, *packet = &own;
    packet->count = 0;
    packet->coherence = R3D_ONE_RECORD;
    const bool sorts = r3d_is_sorted_here(tile->list, batch);
    /* A triangle that writes depth must be down before the next is tested. */
    const bool one_by_one = batch->paint->alpha != R3D_ALPHA_BLEND && tile->list->depth_test;
    for (uint32_t n = 0; n < list->count; n++) {
        tested_pixels *first = &waiting[packet->count / LANES];
        uint64_t shown = 0;
        for (uint32_t part = 0; part < BLOCK; part += LANES)
            shown |=
                add_pixels(tile, packet, list, n, part, samples, &waiting[packet->count / LANES]);
        if (sorts && shown &&
            !keep_block(tile, list, from, n, shown, first, &waiting[packet->count / LANES]))
            return;
        const bool last = n + 1 == list->count ||
                          (one_by_one && triangle_of(list, n + 1) != triangle_of(list, n));
        if (packet->count > (last ? 0 : R3D_ROW - BLOCK))
            finish_packet(tile, packet, batch, waiting);
    }
}

void R3D_KERNEL(r3d_draw_triangles)(r3d_tile *tile, const r3d_batch *batch) {
    batch_tables tables;
    touching_triangles touching;
    find_touching(tile, batch, 0, &tables, &touching);
    for (uint32_t i = 0, count = touching.large_count; i < count && !tile->abuffer.overflowed;
         i += LANES) {
        const v_triangles t = set_up(tile, &tables, touching.large, i, count);
        block_list list;
        uint32_t lanes = start_blocks(&list, tile, &t) & vm_bits(vm_live(i, count));
        if (!lanes)
            continue;
        store_records(tile, &tables, &t);
        anchors from;
        vf_store(from.x, t.basis.x0);
        vf_store(from.y, t.basis.y0);
        vf_store(from.depth, t.plane.x);
        while (lanes && !tile->abuffer.overflowed) {
            lanes = list_blocks(&list, lanes);
            if (FOLDS_SAMPLES && tile->samples == 1)
                draw_blocks(tile, batch, &list, &from, 1);
            else
                draw_blocks(tile, batch, &list, &from, tile->samples);
        }
    }
}
