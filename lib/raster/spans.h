/* A span is the rows of one strip that a triangle may cover. They are found for a vector of
 * triangles at once, and then walked a vector of pixels at a time, so that little is tested outside
 * a triangle, however thin it is. */
#ifndef R3D_RASTER_SPANS_H
#define R3D_RASTER_SPANS_H

#include "raster/edge_functions.h"

typedef struct span_table {
    edge_functions edges;
    uint32_t left[LANES], strips[LANES]; /* the first strip's column, and how many */
    uint32_t spans[TILE / 4][LANES];     /* the first row, and the one past the last << 16 */
    uint32_t most_strips;                /* up to which a narrower triangle has empty spans */
    uint32_t shallow, tall; /* a bit for each lane; a tall one's span may have over LANES vectors */
} span_table;

/* Returns which of the vector of triangles may cover a sample in the scissor. They are first grown
 * by `margin` pixels. */
uint32_t R3D_KERNEL(r3d_find_spans)(span_table *table, const r3d_tile *tile,
                                    const batch_tables *tables, const uint32_t *keys,
                                    int32_t margin);

INLINE vi columns_from(uint32_t part) {
    return vi_low_bits(vi_add(vi_lane_numbers(), vi_set((int32_t)part)), 2);
}
INLINE vi rows_from(uint32_t part) {
    return vi_shr(vi_add(vi_lane_numbers(), vi_set((int32_t)part)), 2);
}

/* A vector of pixels under a triangle. */
typedef struct v_cell {
    size_t at;
    vf x, y;                      /* the pixels' centres */
    vi edges[3], to_sample[4][3]; /* their sums are the edges' values at each sample */
} v_cell;

INLINE vm cell_misses(const v_cell *cell, uint32_t sample) {
    vi edges[3];
    for (uint32_t k = 0; k < 3; k++)
        edges[k] = vi_add(cell->edges[k], cell->to_sample[sample][k]);
    return is_outside(edges);
}

/* Goes over the cells of one triangle's spans. */
typedef struct span_walker {
    v_cell cell;
    vi a[3], b[3], tops[3]; /* the last are the edges in the strip's first rows */
    uint32_t strip;         /* its address */
    size_t end;
    const uint32_t *span, *last_span;
} span_walker;

INLINE void start_walker(span_walker *walker, const span_table *table, uint32_t lane,
                         uint32_t samples) {
    const vi x = vi_add(columns_from(0), vi_set((int32_t)table->left[lane] - 4));
    for (uint32_t k = 0; k < 3; k++) {
        walker->a[k] = vi_set(table->edges.a[k][lane]);
        walker->b[k] = vi_set(table->edges.b[k][lane]);
        walker->tops[k] = vi_add(vi_mul(walker->a[k], x), vi_set(table->edges.c[0][k][lane]));
        for (uint32_t s = 0; s < samples; s++)
            walker->cell.to_sample[s][k] =
                vi_set(table->edges.c[s][k][lane] - table->edges.c[0][k][lane]);
    }
    walker->cell.x = vf_add(vf_of(x), vf_set(0.5f));
    walker->strip = address_of(table->left[lane], 0) - STRIP;
    walker->span = table->spans[0] + lane;
    walker->last_span = walker->span + (size_t)(table->strips[lane] - 1) * LANES;
}

/* Moves to the top of the next span, and returns whether it is the last. */
INLINE bool next_span(span_walker *walker) {
    const uint32_t *span = walker->span, top = *span & 0xFFFF;
    const vi y = vi_add(vi_low_bits(vi_set((int32_t)*span), 16), rows_from(0));
    for (uint32_t k = 0; k < 3; k++) {
        walker->tops[k] = vi_add(walker->tops[k], vi_shl(walker->a[k], 2));
        walker->cell.edges[k] = vi_add(walker->tops[k], vi_mul(walker->b[k], y));
    }
    walker->cell.x = vf_add(walker->cell.x, vf_set(4));
    walker->cell.y = vf_add(vf_of(y), vf_set(0.5f));
    walker->strip += STRIP;
    walker->cell.at = walker->strip + 4 * (size_t)top;
    walker->end = walker->strip + 4 * (size_t)(*span >> 16);
    const bool is_last = span == walker->last_span;
    walker->span += is_last ? 0 : LANES;
    return is_last;
}

INLINE void next_pixels(span_walker *walker) {
    walker->cell.at += LANES;
    const bool goes_down = LANES >= 4 || walker->cell.at % 4 == 0;
    const int32_t across = LANES >= 4 ? 0 : goes_down ? -3 : 1, down = goes_down ? CELL_ROWS : 0;
    for (uint32_t k = 0; k < 3; k++) {
        const vi step = LANES >= 4 ? vi_shl(walker->b[k], LANES / 8)
                                   : vi_add(vi_mul(walker->a[k], vi_set(across)),
                                            vi_mul(walker->b[k], vi_set(down)));
        walker->cell.edges[k] = vi_add(walker->cell.edges[k], step);
    }
    walker->cell.x = LANES >= 4 ? walker->cell.x : vf_add(walker->cell.x, vf_set((float)across));
    walker->cell.y = vf_add(walker->cell.y, vf_set((float)down));
}

#endif
