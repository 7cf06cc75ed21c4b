/* Kernel. */
#include "raster/spans.h"

/* More than rounding moves the row at which an edge crosses a strip, within a tile. */
#define ROW_MARGIN (1.0f / 1024)

/* Stores edge k, whose values then fit in 32 bits all over the tile. Returns the most that it has
 * in the tile's first pixel. */
INLINE vi store_edge(span_table *table, const r3d_tile *tile, const v_triangles *t, uint32_t k,
                     int32_t margin) {
    const v_edge edge = edge_of(t, k);
    const vi dx = vi_sub(vi_set((int32_t)tile->x), vi_sar(t->x[k], 8)),
             dy = vi_sub(vi_set((int32_t)tile->y), vi_sar(t->y[k], 8));
    /* Far from the edge, only the sign matters. */
    const vf rough = vf_mad(vf_of(edge.a), vf_of(dx), vf_mul(vf_of(edge.b), vf_of(dy)));
    vi whole = vi_select(vf_lt(vf_abs(rough), vf_set(1e9f)),
                         vi_add(vi_mul(edge.a, dx), vi_mul(edge.b, dy)),
                         vi_of(vf_clamp(rough, -1e9f, 1e9f)));
    if (margin)
        whole = vi_add(whole, vi_mul(vi_of(vf_add(vf_abs(vf_of(edge.a)), vf_abs(vf_of(edge.b)))),
                                     vi_set(margin)));
    vi most = vi_set(INT32_MIN);
    for (uint32_t s = 0; s < tile->samples; s++) {
        const vi value = vi_add(
            whole,
            edge_value(edge, vi_sub(vi_set(sample_x(tile->samples, s)), vi_low_bits(t->x[k], 8)),
                       vi_sub(vi_set(sample_y(tile->samples, s)), vi_low_bits(t->y[k], 8))));
        vi_store(table->c[s][k], value);
        most = vi_max(most, value);
    }
    vi_store(table->a[k], edge.a);
    vi_store(table->b[k], edge.b);
    return most;
}

/* An edge bounds a strip's rows from above or from below. */
typedef struct v_limit {
    vi value, step; /* the most in the strip's first row, and from there to the next strip's */
    vf to_row;
    vm is_above;
} v_limit;

uint32_t R3D_KERNEL(r3d_find_spans)(span_table *table, const r3d_tile *tile,
                                    const batch_tables *tables, const uint32_t *keys,
                                    int32_t margin) {
    const v_triangles t = fetch_triangles(tables, keys);
    const v_box box = box_of(tile, &t, margin);
    const vi left = vi_and(box.left, vi_set(-4)), zero = vi_set(0);
    vi most[3];
    v_limit limits[3];
    for (uint32_t k = 0; k < 3; k++) {
        const vi first = store_edge(table, tile, &t, k, margin);
        const vi a = vi_load(table->a[k]), b = vi_load(table->b[k]);
        const vm rises = vi_lt(zero, a), is_above = vi_lt(vi_set(-1), b);
        most[k] = vi_add(first, vi_add(vi_mul(a, vi_select(rises, box.right, box.left)),
                                       vi_mul(b, vi_select(is_above, box.bottom, box.top))));
        /* An upright edge leans a little, so that it leaves all rows or none. */
        limits[k] = (v_limit){
            vi_add(first, vi_mul(a, vi_select(rises, vi_add(left, vi_set(3)), left))), vi_shl(a, 2),
            vf_div(vf_set(-1), vf_add(vf_of(b), vf_set(1.0f / 1048576))), is_above};
    }
    const vm touches = vm_and(has_pixels(box), covers(most[0], most[1], most[2]));
    if (!vm_bits(touches))
        return 0;
    const vi strips =
        vi_select(touches, vi_add(vi_shr(vi_sub(box.right, left), 2), vi_set(1)), zero);
    vi_store(table->left, left);
    vi_store(table->strips, strips);
    vf_store(table->nearest, nearest_of(&t));
    vf_store(table->farthest, farthest_of(&t));
    for (int32_t i = 0, count = vi_greatest(strips); i < count; i++) {
        vf top = vf_of(box.top), bottom = vf_of(box.bottom);
        for (uint32_t k = 0; k < 3; k++) {
            const vf row = vf_mul(vf_of(limits[k].value), limits[k].to_row);
            top = vf_select(limits[k].is_above, vf_max(row, top), top);
            bottom = vf_select(limits[k].is_above, bottom, vf_min(row, bottom));
            limits[k].value = vi_add(limits[k].value, limits[k].step);
        }
        const vi first = vi_of(vf_add(vf_min(top, vf_set(TILE)), vf_set(1 - ROW_MARGIN)));
        const vi end = vi_of(vf_max(vf_add(bottom, vf_set(1 + ROW_MARGIN)), vf_set(0)));
        const vi span = vi_or(vi_and(first, vi_set(-VECTOR_ROWS)), vi_shl(end, 16));
        vi_store(table->spans[i], vi_select(vi_lt(first, end), span, zero));
    }
    return vm_bits(touches);
}
