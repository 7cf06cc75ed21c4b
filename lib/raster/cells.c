/* Kernel. */
#include "raster/cells.h"

bool R3D_KERNEL(r3d_list_cells)(triangle_cells *list, const span_table *table, uint32_t lanes) {
    if (!LISTS_CELLS)
        return false;
    vi beyond = vi_set(0);
    for (uint32_t k = 0; k < 3; k++) {
        const vi a = vi_load(table->edges.a[k]), b = vi_load(table->edges.b[k]);
        vi_store(list->steps[k], vi_or(vi_low_bits(b, 16), vi_shl(a, 16)));
        beyond = vi_or(beyond, vi_or(vi_add(a, vi_set(0x8000)), vi_add(b, vi_set(0x8000))));
    }
    if (lanes & (table->tall | vm_bits(vi_lt(vi_set(0), vi_shr(beyond, 16)))))
        return false;
    const vi down = vi_mul(vi_lane_numbers(), vi_set(CELL_ROWS));
    const uint32_t strips = table->most_strips;
    uint32_t *next = list->words;
    for (; lanes; lanes &= lanes - 1) {
        if ((size_t)(next - list->words) + (size_t)strips * LANES > MOST_TRIANGLE_CELLS)
            return false;
        const uint32_t lane = r3d_lowest_bit(lanes);
        vi column = vi_add(down, vi_set((int32_t)(table->left[lane] << 16 | lane << 8)));
        ROLLED
        for (uint32_t i = 0; i < strips; i++, column = vi_add(column, vi_set(4 << 16))) {
            const uint32_t span = table->spans[i][lane];
            vi_store(next, vi_add(column, vi_low_bits(vi_set((int32_t)span), 16)));
            next += ((span >> 16) - (span & 0xFFFF) + CELL_ROWS - 1) / CELL_ROWS;
        }
    }
    list->count = (uint32_t)(next - list->words);
    return true;
}
