/* A triangle of a few cells ends its loops too soon for branches to be guessed. So the cells of a
 * vector of such triangles are listed, with no branch, and then tested in one loop. They come in
 * the walker's order, so the picture is the same. */
#ifndef R3D_RASTER_CELLS_H
#define R3D_RASTER_CELLS_H

#include "raster/spans.h"

/* Narrow vectors gain nothing by a list. */
enum { LISTS_CELLS = LANES > 4, MOST_TRIANGLE_CELLS = 512 };

typedef struct triangle_cells {
    _Alignas(64) uint32_t steps[3][LANES]; /* each edge's b and a, as halves */
    /* From the low byte: the first row, the triangle's lane, and the first column. */
    uint32_t words[MOST_TRIANGLE_CELLS], count;
} triangle_cells;

/* Returns false if the triangles in these lanes are too large. */
bool R3D_KERNEL(r3d_list_cells)(triangle_cells *list, const span_table *table, uint32_t lanes);

INLINE size_t lane_of_cell(uint32_t word) { return word >> 8 & 255; }

INLINE void read_cell(v_cell *cell, const triangle_cells *list, size_t i) {
    const uint32_t word = list->words[i], at = (word >> 16) * (STRIP / 4) + (word & 255) * 4;
    const size_t lane = lane_of_cell(word);
    const vi pixels = vi_or(vi_and(vi_set((int32_t)word), vi_set(0x00FF00FF)),
                            vi_or(rows_from(0), vi_shl(columns_from(0), 16)));
    cell->at = at;
    cell->x = centers_at(at).x;
    cell->y = centers_at(at).y;
    for (uint32_t k = 0; k < 3; k++)
        cell->edges[k] = vi_dot_halves(vi_set((int32_t)list->steps[k][lane]), pixels);
}

/* Completes the cell for one sample. Read any sooner, all samples' words would crowd the registers.
 */
INLINE void read_sample(v_cell *cell, const span_table *table, size_t lane, uint32_t sample) {
    for (uint32_t k = 0; k < 3; k++)
        cell->to_sample[sample][k] = vi_set(table->edges.c[sample][k][lane]);
}

#endif
