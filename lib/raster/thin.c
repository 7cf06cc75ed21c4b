/* Kernel. */
#include "raster/thin.h"

#include "raster/depth_test.h"
#include "raster/edge_functions.h"
#include "raster/records.h"

/* In 256ths. What is left of a pixel allows for rounding. */
enum { THICKEST = 250 };

void R3D_KERNEL(r3d_find_thin)(const batch_tables *tables, triangle_keys *large,
                               triangle_keys thin[2]) {
    uint32_t kept = 0, across = 0, down = 0;
    _Alignas(64) uint32_t others[WORDS];
    for (uint32_t i = 0, count = large->count; i < count; i += LANES) {
        const v_triangles t = fetch_triangles(tables, large->keys + i);
        const vi width = vi_sub(vi_max3(t.x), vi_min3(t.x)),
                 height = vi_sub(vi_max3(t.y), vi_min3(t.y));
        const vi length = vi_max(width, height), keys = vi_load(large->keys + i);
        const vf area = vi_cross(vi_sub(t.x[1], t.x[0]), vi_sub(t.y[1], t.y[0]),
                                 vi_sub(t.x[2], t.x[0]), vi_sub(t.y[2], t.y[0]));
        const uint32_t live = vm_bits(vm_live(i, count)), is_steep = vm_bits(vi_lt(width, height));
        const uint32_t is_thin = live & vm_bits(vf_lt(area, vf_scale(vf_of(length), THICKEST)));
        kept += vi_append(others + kept, keys, live & ~is_thin);
        across += vi_append(thin[0].keys + across, keys, is_thin & ~is_steep);
        down += vi_append(thin[1].keys + down, keys, is_thin & is_steep);
    }
    for (uint32_t i = 0; i < kept; i += LANES)
        vi_store(large->keys + i, vi_load(others + i));
    end_keys(large, kept);
    end_keys(&thin[0], across);
    end_keys(&thin[1], down);
}

/* An edge's value at the tile's first pixel, and its steps along the triangle and sideways. */
typedef struct v_side {
    vi value, along, aside;
} v_side;

INLINE v_side choose_side(vm mask, v_side yes, v_side no) {
    return (v_side){vi_select(mask, yes.value, no.value), vi_select(mask, yes.along, no.along),
                    vi_select(mask, yes.aside, no.aside)};
}

INLINE vf size_of(vi step) { return vf_abs(vf_of(step)); }

/* The edge that runs the whole length comes first. */
INLINE void find_sides(v_side sides[3], const edge_functions *edges, uint32_t sample,
                       bool runs_down) {
    const int32_t(*const along)[LANES] = runs_down ? edges->b : edges->a,
                         (*const aside)[LANES] = runs_down ? edges->a : edges->b;
    for (uint32_t k = 0; k < 3; k++)
        sides[k] = (v_side){vi_load(edges->c[sample][k]), vi_load(along[k]), vi_load(aside[k])};
    for (uint32_t k = 1; k < 3; k++) {
        const vm is_longer = vf_lt(size_of(sides[0].aside), size_of(sides[k].aside));
        const v_side first = sides[0];
        sides[0] = choose_side(is_longer, sides[k], first);
        sides[k] = choose_side(is_longer, first, sides[k]);
    }
}

/* Where along the triangle its long side crosses this row. */
INLINE vf crossing(v_side side, vi row) {
    return vf_div(vf_of(vi_add(side.value, vi_mul(side.aside, row))),
                  vf_sub(vf_set(1.0f / 1048576), vf_of(side.along)));
}

/* For triangles that run across; the others come with rows and columns swapped. As in Bresenham's
 * algorithm, each lane keeps to the first row that is inside its long side. The lanes go through
 * the columns together, so that a sample's triangles are listed in order. */
INLINE uint32_t list_samples(uint32_t *out, v_side sides[3], v_box box, vm live, vi numbers,
                             bool runs_down) {
    const vi one = vi_set(1), zero = vi_set(0);
    const vf ends[2] = {crossing(sides[0], vi_sub(box.top, one)),
                        crossing(sides[0], vi_add(box.bottom, one))};
    const vi first = vi_max(vi_of(vf_clamp(vf_min(ends[0], ends[1]), 0, TILE)), box.left),
             last = vi_min(vi_of(vf_clamp(vf_add(vf_max(ends[0], ends[1]), vf_set(1)), -1, TILE)),
                           box.right);
    live = vm_but(live, vi_lt(last, first));
    if (!vm_bits(live))
        return 0;
    const int32_t start = TILE - vi_greatest(vi_select(live, vi_sub(vi_set(TILE), first), zero)),
                  stop = vi_greatest(vi_select(live, last, zero));
    const vi inward = vi_or(vi_sar(sides[0].aside, 31), one);
    const vf rows = vf_div(vf_of(vi_add(sides[0].value, vi_mul(sides[0].along, vi_set(start)))),
                           vf_of(vi_sub(zero, sides[0].aside)));
    const vi near_row = vi_of(vf_round(vf_clamp(rows, -4 * TILE, 4 * TILE)));
    const vm falls_short =
        vi_is_negative(vi_add(vi_add(sides[0].value, vi_mul(sides[0].along, vi_set(start))),
                              vi_mul(sides[0].aside, near_row)));
    /* The fourth is the row. Each steps to the next column by one of two rows. */
    const v_side all[4] = {sides[0], sides[1], sides[2], {zero, zero, one}};
    const vi row = vi_select(falls_short, vi_add(near_row, inward), near_row);
    const vi outer_row = vi_select(vi_lt(zero, sides[0].along), vi_sub(zero, inward), zero);
    vi values[4], outer[4], inner[4];
    for (uint32_t k = 0; k < 4; k++) {
        values[k] = vi_add(all[k].value,
                           vi_add(vi_mul(all[k].along, vi_set(start)), vi_mul(all[k].aside, row)));
        outer[k] = vi_add(all[k].along, vi_mul(all[k].aside, outer_row));
        inner[k] = vi_add(outer[k], vi_mul(all[k].aside, inward));
    }
    const vi row_size = vi_set(1 << (runs_down ? COLUMN_SHIFT : ROW_SHIFT)),
             column_size = vi_set(1 << (runs_down ? ROW_SHIFT : COLUMN_SHIFT));
    const vi bottom = vi_select(live, box.bottom, vi_set(-1));
    vi word = vi_add(numbers, vi_mul(column_size, vi_set(start)));
    uint32_t count = 0;
    for (int32_t column = start; column <= stop; column++, word = vi_add(word, column_size)) {
        const vi limits[3] = {values[1], values[2],
                              vi_or(vi_sub(values[3], box.top), vi_sub(bottom, values[3]))};
        count += vi_append(out + count, vi_add(word, vi_mul(values[3], row_size)),
                           ALL_LANES ^ vm_bits(is_outside(limits)));
        const vm goes_in = vi_is_negative(vi_add(values[0], outer[0]));
        for (uint32_t k = 0; k < 4; k++)
            values[k] = vi_add(values[k], vi_select(goes_in, inner[k], outer[k]));
    }
    return count;
}

void R3D_KERNEL(r3d_test_thin)(const r3d_tile *tile, const batch_tables *tables,
                               const triangle_keys *thin, bool runs_down, uint32_t first_record,
                               uint32_t first_id) {
    for (uint32_t i = 0; i < thin->count; i += LANES) {
        const v_triangles t = fetch_triangles(tables, thin->keys + i);
        const v_box box = box_of(tile, &t, 0), turned = {box.top, box.left, box.bottom, box.right};
        edge_functions edges;
        R3D_KERNEL(r3d_find_edge_functions)(&edges, tile, &t, 0);
        bool has_records = false;
        for (uint32_t s = 0; s < tile->samples; s++) {
            v_side sides[3];
            find_sides(sides, &edges, s, runs_down);
            uint32_t listed[(TILE + 1) * LANES];
            const uint32_t count =
                list_samples(listed, sides, runs_down ? turned : box, vm_live(i, thin->count),
                             vi_shl(vi_lane_numbers(), TRIANGLE_SHIFT), runs_down);
            if (!count)
                continue;
            if (!has_records)
                R3D_KERNEL(r3d_store_records)
            (tile, tables, thin->keys + i, LANES, first_record + i);
            has_records = true;
            R3D_KERNEL(r3d_test_samples)(tile, listed, count, s, first_record + i, first_id + i);
        }
    }
}
