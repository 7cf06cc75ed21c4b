/* Kernel. */
#include "raster/small.h"

#include "raster/depth_test.h"

enum { SIDE = 4, PIXELS = SIDE * SIDE };

/* The pixels of a square that are covered, from the edges' values at its first. */
INLINE vi coverage_of(const v_edge edges[3], vi row[3], uint32_t side) {
    vi missed = vi_set(0);
    for (uint32_t dy = 0; dy < side; dy++) {
        vi e[3] = {row[0], row[1], row[2]};
        for (uint32_t dx = 0; dx < side; dx++) {
            const vi outside = vi_shr(vi_or(vi_or(e[0], e[1]), e[2]), 31);
            missed = vi_or(missed, vi_shl(outside, SIDE * dy + dx));
            for (uint32_t k = 0; k < 3; k++)
                e[k] = vi_add(e[k], edges[k].a);
        }
        for (uint32_t k = 0; k < 3; k++)
            row[k] = vi_add(row[k], edges[k].b);
    }
    return vi_sub(vi_set(side == 2 ? 0x33 : side == 3 ? 0x777 : 0xFFFF), missed);
}

INLINE vi power_of_two(vi exponent) {
    return vi_of(vf_of_bits(vi_shl(vi_add(exponent, vi_set(127)), 23)));
}

/* The bits of the pixels that are in boxes of this width and height, each less 1. */
INLINE vi pixels_within(vi width, vi height) {
    const vi columns = vi_sub(power_of_two(vi_add(width, vi_set(1))), vi_set(1));
    const vi rows = vi_sub(power_of_two(vi_add(vi_shl(height, 2), vi_set(SIDE))), vi_set(1));
    return vi_and(vi_mul_halves(columns, vi_set(0x1111)), rows);
}

/* Adds those that cover a sample after the first `count`, and returns how many. */
INLINE uint32_t add_small(const r3d_tile *tile, const v_triangles *t, v_box box, vm live, vi keys,
                          small_triangles *out, uint32_t count, uint32_t samples) {
    const v_edge edges[3] = {edge_of(t, 0), edge_of(t, 1), edge_of(t, 2)};
    const vi zero = vi_set(0), width = vi_select(live, vi_sub(box.right, box.left), vi_set(-1)),
             height = vi_select(live, vi_sub(box.bottom, box.top), zero);
    const vi room = pixels_within(width, height), size = vi_max(width, height);
    const uint32_t side =
        2u + (vm_bits(vi_lt(vi_set(1), size)) != 0) + (vm_bits(vi_lt(vi_set(2), size)) != 0);
    vi masks[4], any = zero;
    for (uint32_t s = 0; s < samples; s++) {
        const vi x = vi_add(vi_shl(box.left, 8),
                            vi_set((int32_t)tile->x * 256 + sample_x(samples, s))),
                 y = vi_add(vi_shl(box.top, 8),
                            vi_set((int32_t)tile->y * 256 + sample_y(samples, s)));
        vi first[3];
        for (uint32_t k = 0; k < 3; k++)
            first[k] = edge_value(edges[k], vi_sub(x, t->x[k]), vi_sub(y, t->y[k]));
        /* Only for wide vectors is a copy for each size worth it. */
        masks[s] = vi_and(room, LANES <= 4  ? coverage_of(edges, first, side)
                                : side == 2 ? coverage_of(edges, first, 2)
                                : side == 3 ? coverage_of(edges, first, 3)
                                            : coverage_of(edges, first, 4));
        any = vi_or(any, masks[s]);
    }
    const uint32_t lanes = vm_bits(vi_lt(zero, any));
    for (uint32_t s = 0; s < samples; s++)
        vi_append(out->masks[s] + count, masks[s], lanes);
    vi_append(out->corners + count,
              vi_or(vi_shl(box.left, COLUMN_SHIFT), vi_shl(box.top, ROW_SHIFT)), lanes);
    return vi_append(out->list.keys + count, keys, lanes);
}

/* In 256ths. Within the first, a whole triangle's products fit, however little is in the scissor.
 */
enum { WIDEST_SMALL = TILE * 256, SHORTEST_LONG = 16 * 256 };

bool R3D_KERNEL(r3d_find_triangles)(const r3d_tile *tile, const r3d_batch *batch,
                                    batch_tables *tables, triangle_keys *large,
                                    small_triangles *small) {
    triangle_keys all;
    list_keys(&all, batch);
    load_positions(tables, batch);
    /* A copy, which no store can change. */
    const r3d_tile own = {
        .x = tile->x, .y = tile->y, .samples = tile->samples, .scissor = tile->scissor};
    uint32_t large_count = 0, small_count = 0;
    vi longest = vi_set(0);
    for (uint32_t i = 0; i < all.count; i += LANES) {
        const v_triangles t = fetch_triangles(tables, all.keys + i);
        const v_box box = box_of(&own, &t, 0);
        const vm touches = vm_and(has_pixels(box), vm_live(i, all.count));
        const vi length =
            vi_max(vi_sub(vi_max3(t.x), vi_min3(t.x)), vi_sub(vi_max3(t.y), vi_min3(t.y)));
        const vi size = vi_max(vi_sub(box.right, box.left), vi_sub(box.bottom, box.top));
        const vm fits =
            vm_and(touches, vm_and(vi_lt(size, vi_set(SIDE)), vi_lt(length, vi_set(WIDEST_SMALL))));
        longest = vi_max(longest, length);
        const uint32_t small_lanes = small ? vm_bits(fits) : 0,
                       large_lanes = vm_bits(touches) & ~small_lanes;
        const vi keys = vi_load(all.keys + i);
        large_count += vi_append(large->keys + large_count, keys, large_lanes);
        if (small_lanes)
            small_count += add_small(&own, &t, box, fits, keys, small, small_count, own.samples);
    }
    end_keys(large, large_count);
    if (small)
        end_keys(&small->list, small_count);
    return vm_bits(vi_lt(vi_set(SHORTEST_LONG), longest));
}

/* Lists a sample for every set bit, triangle by triangle. */
INLINE uint32_t list_samples(uint32_t *out, const small_triangles *small, const uint32_t *masks) {
    uint32_t count = 0;
    for (uint32_t i = 0, triangles = small->list.count; i < triangles; i++) {
        const uint32_t mask = masks[i];
        const vi base = vi_set((int32_t)(i << TRIANGLE_SHIFT | small->corners[i]));
        for (uint32_t bit = 0; bit < PIXELS && (LANES > 4 || mask >> bit); bit += LANES) {
            const uint32_t bits = mask >> bit & ALL_LANES;
            vi_store(out + count, vi_add(vi_add(base, vi_set((int32_t)bit)), vi_bit_numbers(bits)));
            count += count_lanes(bits);
        }
    }
    return count;
}

void R3D_KERNEL(r3d_test_small)(const r3d_tile *tile, const small_triangles *small,
                                uint32_t first_record, uint32_t first_id) {
    for (uint32_t s = 0; s < tile->samples; s++) {
        uint32_t listed[R3D_BATCH_PRIMITIVES * PIXELS + MAX_LANES];
        const uint32_t count = list_samples(listed, small, small->masks[s]);
        R3D_KERNEL(r3d_test_samples)(tile, listed, count, s, first_record, first_id);
    }
}
