/* Sets up a vector of lines at a time, and lists the cells of the tile that each may cover. Going
 * through the list then takes one loop, with no branch that depends on a length or a direction. */
#ifndef R3D_RASTER_LINE_CELLS_H
#define R3D_RASTER_LINE_CELLS_H

#include "raster/stroke_test.h"

enum { LINES = R3D_BATCH_PRIMITIVES, ENOUGH_CELLS = 512 };

/* Pixels. Rounding puts no covered sample this far outside its line. */
#define ROUNDING (1.0f / 128)

/* Those of a batch's lines that may touch the scissor, in its order. A point is one with no length.
 */
typedef struct line_rows {
    _Alignas(64) float x[LINES], y[LINES];              /* of the middle, from the tile's corner */
    float along_x[LINES], along_y[LINES];               /* a unit vector */
    float ends[2][LINES];                               /* how far along it they are */
    float depth[LINES], slope[LINES], tolerance[LINES]; /* at the middle, and per pixel */
    uint32_t colors[LINES];

    uint32_t origin[LINES], strip_count[LINES]; /* a cell at the top of its first strip */
    /* In cells from the tile's top, and to be rounded down: the first cell and the one past the
     * last, over all strips; the same for the first strip, if the line had no ends; and the step to
     * the next strip. */
    float top[LINES], bottom[LINES], start[LINES], stop[LINES], climb[LINES];

    uint32_t keys[LINES + MAX_LANES], count; /* of a v_table, under the number in the batch */
    float half_width;
} line_rows;

/* A cell is line << 24 | address. A column is the first of a line's cells in one strip, with their
 * number from bit 16 on. */
typedef struct cell_list {
    uint32_t columns[LINES * STRIPS + MAX_LANES];
    uint32_t cells[ENOUGH_CELLS + TILE + MAX_LANES];
    uint32_t column_count, columns_done, count;
} cell_list;

INLINE size_t line_of_cell(uint32_t cell) { return cell >> 24; }
INLINE uint32_t address_of_cell(uint32_t cell) { return cell & 0xFFFF; }

/* The first pixel that has a sample within `reach` of `middle`, and the one past the last. They are
 * to be rounded down. No sample is nearer to a pixel's border than `inset`. */
typedef struct v_pixels {
    vf first, end;
} v_pixels;

INLINE v_pixels pixels_within(vf middle, vf reach, float inset) {
    const vf less = vf_sub(reach, vf_set(inset));
    return (v_pixels){vf_sub(middle, less), vf_add(vf_add(middle, less), vf_set(1))};
}

INLINE vi whole_pixel(vf pixel, uint32_t low, uint32_t high) {
    return vi_of(vf_clamp(pixel, (float)low, (float)high));
}

INLINE void store_cells(float *first, float *end, v_pixels rows) {
    vf_store(first, vf_scale(rows.first, 1.0f / CELL_ROWS));
    vf_store(end, vf_scale(vf_add(rows.end, vf_set(CELL_ROWS - 1)), 1.0f / CELL_ROWS));
}

/* Lists the lines that may touch the scissor. */
INLINE void find_touching(line_rows *rows, const r3d_tile *tile, const r3d_batch *batch,
                          const v_table *table) {
    const r3d_scissor scissor = tile->scissor;
    const uint32_t count = batch->count;
    ASSUME(count > 0);
    _Alignas(64) uint32_t keys[LINES];
    for (uint32_t i = 0; i < count; i += LANES) {
        /* Lanes past the end repeat the first line, so that all are sound. */
        vi words = vi_select(vm_live(i, count), vi_load(batch->primitives + i),
                             vi_set((int32_t)batch->primitives[0]));
        if (batch->kind == R3D_POINTS)
            words = vi_or(vi_low_bits(words, 8), vi_shl(words, 8));
        const vi number = vi_add(vi_lane_numbers(), vi_set((int32_t)i));
        vi_store(keys + i, vi_or(v_table_keys(words), vi_shl(number, 24)));
    }
    const bool inside =
        batch->left >= tile->x + scissor.left && batch->right <= tile->x + scissor.right &&
        batch->top >= tile->y + scissor.top && batch->bottom <= tile->y + scissor.bottom;
    /* All lengths here are doubled. */
    const float margin = 2 * r3d_stroke_reach(batch->paint->width) + 0.25f;
    const vf width = vf_set((float)(scissor.right - scissor.left) + margin),
             height = vf_set((float)(scissor.bottom - scissor.top) + margin);
    const vf3 middle = vf3_set((float)(2 * tile->x + scissor.left + scissor.right),
                               (float)(2 * tile->y + scissor.top + scissor.bottom), 0);
    uint32_t touching = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        vm touches = vm_live(i, count);
        if (!inside) {
            const vf3 from = v_table_fetch(table, keys + i, 0),
                      to = v_table_fetch(table, keys + i, 1);
            const vf3 span = vf3_sub(to, from), gap = vf3_sub(vf3_add(from, to), middle);
            const vf run = vf_abs(span.x), rise = vf_abs(span.y);
            const vf aside = vf_sub(vf_mul(gap.x, span.y), vf_mul(gap.y, span.x));
            touches =
                vm_and(vm_and(touches, vf_le(vf_abs(gap.x), vf_add(run, width))),
                       vm_and(vf_le(vf_abs(gap.y), vf_add(rise, height)),
                              vf_le(vf_abs(aside), vf_mad(rise, width, vf_mul(run, height)))));
        }
        touching += vi_append(rows->keys + touching, vi_load(keys + i), vm_bits(touches));
    }
    vi_store(rows->keys + touching, vi_set((int32_t)keys[0]));
    rows->count = touching;
}

INLINE void measure_lines(line_rows *rows, const r3d_tile *tile, const v_table *table) {
    /* With no depth test, every sample passes. */
    const vf least_tolerance = vf_set(tile->list->depth_test ? 0 : INFINITY);
    for (size_t i = 0, count = rows->count; i < count; i += LANES) {
        const vf3 from = v_table_fetch(table, rows->keys + i, 0),
                  to = v_table_fetch(table, rows->keys + i, 1);
        const vf3 span = vf3_sub(to, from),
                  middle = from_corner(tile, vf3_scale(vf3_add(from, to), vf_set(0.5f)));
        const vf length = vf_sqrt(vf_mad(span.x, span.x, vf_mul(span.y, span.y)));
        const vm has_length = vf_lt(vf_set(0), length);
        const vf per_length = vf_div(vf_set(1), vf_select(has_length, length, vf_set(INFINITY)));
        const vf3 step = vf3_scale(span, per_length);
        const vf tolerance = depth_tolerance(vf_abs(step.z), vf_max(from.z, to.z), vf_abs(span.z));
        vf_store(rows->x + i, middle.x);
        vf_store(rows->y + i, middle.y);
        vf_store(rows->depth + i, middle.z);
        vf_store(rows->along_x + i, vf_select(has_length, step.x, vf_set(1)));
        vf_store(rows->along_y + i, step.y);
        vf_store(rows->slope + i, step.z);
        vf_store(rows->ends[0] + i, vf_scale(length, -0.5f));
        vf_store(rows->ends[1] + i, vf_scale(length, 0.5f));
        vf_store(rows->tolerance + i, vf_max(tolerance, least_tolerance));
    }
}

INLINE void bound_lines(line_rows *rows, const r3d_tile *tile) {
    const r3d_scissor scissor = tile->scissor;
    const float inset = in_pixels(sample_y(tile->samples, 0));
    const vf half = vf_set(rows->half_width + ROUNDING);
    for (size_t i = 0, count = rows->count; i < count; i += LANES) {
        const vf x = vf_load(rows->x + i), y = vf_load(rows->y + i),
                 end = vf_load(rows->ends[1] + i);
        const vf along_x = vf_load(rows->along_x + i), along_y = vf_load(rows->along_y + i);
        const vf run = vf_abs(along_x), rise = vf_abs(along_y);
        const vf cap = vf_mul(vf_add(run, rise), half), reach_y = vf_mad(rise, end, cap);
        const v_pixels xs = pixels_within(x, vf_mad(run, end, cap), inset),
                       ys = pixels_within(y, reach_y, inset);
        const vi strip = vi_shr(whole_pixel(xs.first, scissor.left, TILE), 2),
                 past = vi_shr(vi_add(whole_pixel(xs.end, 0, scissor.right), vi_set(3)), 2);
        const vi number = vi_add(vi_lane_numbers(), vi_set((int32_t)i));
        vi_store(rows->origin + i, vi_or(vi_shl(number, 24), vi_shl(strip, 8)));
        vi_store(rows->strip_count + i, vi_sub(vi_max(past, strip), strip));
        store_cells(rows->top + i, rows->bottom + i,
                    (v_pixels){vf_max(ys.first, vf_set((float)scissor.top)),
                               vf_min(ys.end, vf_set((float)scissor.bottom))});
        /* A line that is all but upright gets the whole of its box. */
        const vm leans = vf_lt(vf_set(1.0f / 1024), run);
        const vf per_x = vf_div(vf_set(1), vf_select(leans, along_x, vf_set(INFINITY)));
        const vf climb = vf_mul(along_y, per_x);
        const vf to_strip = vf_sub(vf_mad(vf_of(strip), vf_set(4), vf_set(2)), x);
        const vf reach = vf_mad(vf_abs(climb), vf_set(2 - inset), vf_mul(half, vf_abs(per_x)));
        store_cells(
            rows->start + i, rows->stop + i,
            pixels_within(vf_mad(to_strip, climb, y), vf_select(leans, reach, reach_y), inset));
        vf_store(rows->climb + i, vf_scale(climb, 4.0f / CELL_ROWS));
    }
}

/* In short loops, so that the processor can overlap one vector's waiting with the next's work. */
INLINE void set_up_lines(line_rows *rows, const r3d_tile *tile, const r3d_batch *batch) {
    const float *x = batch->vertices, *y = x + batch->stride;
    v_table table;
    v_table_init(&table, x, y, y + batch->stride, batch->stride);
    rows->half_width = batch->paint->width / 2;
    find_touching(rows, tile, batch, &table);
    measure_lines(rows, tile, &table);
    bound_lines(rows, tile);
}

INLINE uint32_t word_of_line(const line_rows *rows, size_t i, const r3d_batch *batch) {
    return batch->primitives[rows->keys[i] >> 24];
}

/* Each lane takes a strip. */
INLINE void list_columns(cell_list *list, const line_rows *rows) {
    uint32_t *out = list->columns;
    for (size_t i = 0, count = rows->count; i < count; i++) {
        const size_t strips = rows->strip_count[i];
        vi strip = vi_lane_numbers();
        size_t done = 0;
        do {
            const vf climbed = vf_scale(vf_of(strip), rows->climb[i]);
            const vf top = vf_max(vf_add(climbed, vf_set(rows->start[i])), vf_set(rows->top[i]));
            const vf bottom =
                vf_min(vf_add(climbed, vf_set(rows->stop[i])), vf_set(rows->bottom[i]));
            const vi first = vi_of(top), cells = vi_sub(vi_of(vf_max(bottom, top)), first);
            const vi place =
                vi_add(vi_shl(strip, 8), vi_low_bits(vi_shl(first, r3d_lowest_bit(CELL)), 8));
            vi_store(out + done,
                     vi_add(vi_add(vi_set((int32_t)rows->origin[i]), place), vi_shl(cells, 16)));
            strip = vi_add(strip, vi_set(LANES));
            done += LANES;
        } while (done < strips);
        out += strips;
    }
    list->column_count = (uint32_t)(out - list->columns);
    list->columns_done = 0;
}

/* Lists the cells of the next columns, and returns whether there were any. */
INLINE bool list_cells(cell_list *list) {
    const vi steps = vi_shl(vi_lane_numbers(), r3d_lowest_bit(CELL));
    size_t count = 0, next = list->columns_done;
    for (const size_t end = list->column_count; next < end && count < ENOUGH_CELLS; next++) {
        const size_t cells = list->columns[next] >> 16 & 255;
        vi cell = vi_add(vi_set((int32_t)list->columns[next]), steps);
        vi_store(list->cells + count, cell);
        for (size_t done = LANES; done < cells; done += LANES) {
            cell = vi_add(cell, vi_set(LANES * CELL));
            vi_store(list->cells + count + done, cell);
        }
        count += cells;
    }
    list->columns_done = (uint32_t)next;
    list->count = (uint32_t)count;
    return count;
}

#endif
