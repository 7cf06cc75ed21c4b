/* A triangle of a few cells ends its loops too soon for branches to be guessed. So the cells of a
 * vector of such triangles are listed, with no branch, and then tested in one loop. They come in the
 * walker's order, so the picture is the same. */
#ifndef R3D_RASTER_CELLS_H
#define R3D_RASTER_CELLS_H

#include "raster/spans.h"

enum { MOST_TRIANGLE_CELLS = 512 };

typedef struct triangle_cells {
    _Alignas(64) uint32_t steps[3][LANES]; /* each edge's b and a, as halves */
    /* From the low byte: the first row, the triangle's lane, and the first column. */
    uint32_t words[MOST_TRIANGLE_CELLS], count;
} triangle_cells;

/* Returns false if these lanes are too large. Narrow vectors gain nothing by a list. */
INLINE bool list_triangle_cells(triangle_cells *list, const span_table *table, uint32_t lanes) {
    if (LANES <= 4)
        return false;
    vi beyond = vi_set(0);
    for (uint32_t k = 0; k < 3; k++) {
        const vi a = vi_load(table->edges.a[k]), b = vi_load(table->edges.b[k]);
        vi_store(list->steps[k], vi_or(vi_low_bits(b, 16), vi_shl(a, 16)));
        beyond = vi_or(beyond, vi_or(vi_add(a, vi_set(0x8000)), vi_add(b, vi_set(0x8000))));
    }
    if (lanes & (table->tall | vm_bits(vi_lt(vi_set(0), vi_shr(beyond, 16)))))
        return false;
    const vi down = vi_mul(vi_lane_numbers(), vi_set(VECTOR_ROWS));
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
            next += ((span >> 16) - (span & 0xFFFF) + VECTOR_ROWS - 1) / VECTOR_ROWS;
        }
    }
    list->count = (uint32_t)(next - list->words);
    return true;
}

INLINE size_t lane_of_cell(uint32_t word) { return word >> 8 & 255; }

INLINE void read_cell(v_cell *cell, const triangle_cells *list, const span_table *table, size_t i,
                      uint32_t samples) {
    const uint32_t word = list->words[i], at = (word >> 16) * (STRIP / 4) + (word & 255) * 4;
    const size_t lane = lane_of_cell(word);
    const vi pixels = vi_or(vi_and(vi_set((int32_t)word), vi_set(0x00FF00FF)),
                            vi_or(rows_from(0), vi_shl(columns_from(0), 16)));
    cell->at = at;
    cell->x = centers_at(at).x;
    cell->y = centers_at(at).y;
    for (uint32_t k = 0; k < 3; k++) {
        cell->edges[k] = vi_dot_halves(vi_set((int32_t)list->steps[k][lane]), pixels);
        for (uint32_t s = 0; s < samples; s++)
            cell->to_sample[s][k] = vi_set(table->edges.c[s][k][lane]);
    }
}

#endif
