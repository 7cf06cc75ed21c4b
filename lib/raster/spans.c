/* Kernel. */
#include "raster/spans.h"

/* More than rounding moves the row at which an edge crosses a strip, within a tile. */
#define ROW_MARGIN (1.0f / 1024)

/* An edge bounds a strip's rows from above or from below. */
typedef struct v_limit {
    vi value, step; /* the most in the strip's first row, and from there to the next strip's */
    vf to_row;
    vm is_below;
} v_limit;

uint32_t R3D_KERNEL(r3d_find_spans)(span_table *table, const r3d_tile *tile,
                                    const batch_tables *tables, const uint32_t *keys,
                                    int32_t margin) {
    const v_triangles t = fetch_triangles(tables, keys);
    const v_box box = box_of(tile, &t, margin);
    const vi left = vi_and(box.left, vi_set(-4)), zero = vi_set(0);
    R3D_KERNEL(r3d_find_edge_functions)(&table->edges, tile, &t, margin);
    /* The most that each edge has in the tile's first pixel, and in the box. */
    vi firsts[3], most[3];
    for (uint32_t k = 0; k < 3; k++) {
        vi first = vi_load(table->edges.c[0][k]);
        for (uint32_t s = 1; s < tile->samples; s++)
            first = vi_max(first, vi_load(table->edges.c[s][k]));
        firsts[k] = first;
        const vi a = vi_load(table->edges.a[k]), b = vi_load(table->edges.b[k]);
        most[k] =
            vi_add(first, vi_add(vi_mul(a, vi_select(vi_is_negative(a), box.left, box.right)),
                                 vi_mul(b, vi_select(vi_is_negative(b), box.top, box.bottom))));
    }
    const vm touches = vm_but(has_pixels(box), is_outside(most));
    if (!vm_bits(touches))
        return 0;
    const vi strips =
        vi_select(touches, vi_add(vi_shr(vi_sub(box.right, left), 2), vi_set(1)), zero);
    vi_store(table->left, left);
    vi_store(table->strips, strips);
    table->shallow = vm_bits(is_shallow(&t));
    table->tall = vm_bits(vi_lt(vi_set(LANES * CELL_ROWS - 1),
                                vi_sub(box.bottom, vi_and(box.top, vi_set(-CELL_ROWS)))));
    const int32_t count = vi_greatest(strips);
    table->most_strips = (uint32_t)count;
    v_limit limits[3];
    for (uint32_t k = 0; k < 3; k++) {
        const vi a = vi_load(table->edges.a[k]), b = vi_load(table->edges.b[k]);
        limits[k].value = vi_add(
            firsts[k], vi_mul(a, vi_select(vi_is_negative(a), left, vi_add(left, vi_set(3)))));
        limits[k].step = vi_shl(a, 2);
        /* An upright edge leans a little, so that it leaves all rows or none. */
        limits[k].to_row = vf_div(vf_set(-1), vf_add(vf_of(b), vf_set(1.0f / 1048576)));
        limits[k].is_below = vi_is_negative(b);
    }
    for (int32_t i = 0; i < count; i++) {
        vf top = vf_of(box.top), bottom = vf_of(box.bottom);
        for (uint32_t k = 0; k < 3; k++) {
            const vf row = vf_mul(vf_of(limits[k].value), limits[k].to_row);
            top = vf_select(limits[k].is_below, top, vf_max(row, top));
            bottom = vf_select(limits[k].is_below, vf_min(row, bottom), bottom);
            limits[k].value = vi_add(limits[k].value, limits[k].step);
        }
        const vi first = vi_of(vf_add(vf_min(top, vf_set(TILE)), vf_set(1 - ROW_MARGIN)));
        const vi end = vi_of(vf_max(vf_add(bottom, vf_set(1 + ROW_MARGIN)), vf_set(0)));
        const vi span = vi_or(vi_and(first, vi_set(-CELL_ROWS)), vi_shl(end, 16));
        vi_store(table->spans[i],
                 vi_select(vm_and(vi_lt(first, end), vi_lt(vi_set(i), strips)), span, zero));
    }
    return vm_bits(touches);
}
