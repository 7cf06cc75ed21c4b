/* Kernel: each stroke is a rectangle. */
#include "raster/strokes.h"

#include "raster/line_cells.h"
#include "raster/occlusion.h"
#include "raster/points.h"
#include "shade/shader.h"

/* With fewer batches of points in a tile, sorting them would not pay. */
enum { WORTH_SORTING = 16 };

/* Where one of the samples lies, from the tile's corner: by strip, and by address within one. */
typedef struct sample_places {
    _Alignas(64) float x[STRIPS * CELL], y[STRIP];
} sample_places;

INLINE vf x_at(const sample_places *places, size_t address, size_t part) {
    return vf_load(places->x + address / STRIP * CELL + part);
}
INLINE vf y_at(const sample_places *places, size_t address, size_t part) {
    return vf_load(places->y + address % STRIP + part);
}

static void find_places(sample_places *places, uint32_t samples) {
    for (uint32_t n = 0; n < samples * STRIP; n += LANES) {
        const uint32_t s = n / STRIP, at = n % STRIP;
        const vf3 pixels =
            vf3_add(centers_at(at / CELL % STRIPS * STRIP + at), to_sample(samples, s));
        vf_store(places[s].x + at % (STRIPS * CELL), pixels.x);
        vf_store(places[s].y + at, pixels.y);
    }
}

/* How far along line i each of these places is, from its middle. */
INLINE vf distance_along(const line_rows *rows, size_t i, vf x, vf y) {
    return vf_mad(vf_sub(x, vf_set(rows->x[i])), vf_set(rows->along_x[i]),
                  vf_scale(vf_sub(y, vf_set(rows->y[i])), rows->along_y[i]));
}

INLINE vf depth_along(const line_rows *rows, size_t i, vf along) {
    return vf_mad(along, vf_set(rows->slope[i]), vf_set(rows->depth[i]));
}

/* Returns which of the samples at x and y show line i, and finds `center` as test_stroke has it. */
INLINE vm test_line(const sample_buffers *to, size_t at, const line_rows *rows, size_t i, vf x,
                    vf y, bool among_faces, vf3 *center) {
    const vf along = distance_along(rows, i, x, y);
    const vf nearest = vf_clamp(along, rows->ends[0][i], rows->ends[1][i]);
    const vf dx = vf_sub(x, vf_set(rows->x[i])), dy = vf_sub(y, vf_set(rows->y[i]));
    const vf along_x = vf_set(rows->along_x[i]), along_y = vf_set(rows->along_y[i]);
    const vf across = vf_sub(vf_mul(dx, along_y), vf_mul(dy, along_x));
    const vm covered =
        vf_lt(vf_max(vf_abs(vf_sub(along, nearest)), vf_abs(across)), vf_set(rows->half_width));
    *center = (vf3){vf_sub(vf_mul(nearest, along_x), dx), vf_sub(vf_mul(nearest, along_y), dy),
                    depth_along(rows, i, nearest)};
    return test_stroke(to, at, covered, *center, vf_add(center->z, vf_set(rows->tolerance[i])),
                       among_faces);
}

/* For opaque lines that have one colour each. */
INLINE void fill_cells(const r3d_tile *tile, const sample_places *places, const line_rows *rows,
                       const cell_list *list, bool among_faces) {
    for (uint32_t s = 0; s < tile->samples; s++) {
        const sample_buffers to = buffers_of(tile, s, among_faces);
        for (const uint32_t *cell = list->cells, *end = cell + list->count; cell < end; cell++) {
            const size_t i = line_of_cell(*cell), address = address_of_cell(*cell);
            for (size_t part = 0; part < CELL; part += LANES) {
                vf3 center;
                const vm shows =
                    test_line(&to, address + part, rows, i, x_at(places + s, address, part),
                              y_at(places + s, address, part), among_faces, &center);
                put_opaque(&to, address + part, shows, center, vi_set((int32_t)rows->colors[i]));
            }
        }
    }
}

/* The attributes that a stroke's colour may come from. */
INLINE uint32_t color_attributes(const r3d_batch *batch) {
    return batch->attributes & (R3D_HAS_COLOR | R3D_HAS_OPACITY);
}

static const float *row_of(const r3d_batch *batch, uint32_t attribute) {
    return batch->vertices +
           (size_t)r3d_count_bits(batch->attributes & ((1u << attribute) - 1)) * batch->stride;
}

NOINLINE void shade(const r3d_batch *batch, const r3d_fragments *fragments, uint32_t count,
                    uint32_t *colors) {
    const r3d_paint *paint = batch->paint;
    const uint32_t attributes = color_attributes(batch);
    ASSUME(!(attributes & R3D_HAS_UV) && !(attributes & R3D_HAS_NORMAL));
    const float opacity = paint->opacity;
    for (uint32_t i = 0; i < count; i += LANES)
        vi_store(colors + i, pack_color(fragment_color(fragments, i, paint, attributes), opacity));
}

NOINLINE void shade_vertices(const r3d_batch *batch, uint32_t colors[R3D_BATCH_VERTICES]) {
    r3d_fragments vertices;
    const uint32_t count = batch->stride;
    for (uint32_t left = color_attributes(batch); left; left &= left - 1) {
        const float *row = row_of(batch, r3d_lowest_bit(left));
        for (uint32_t i = 0; i < count; i += LANES)
            vf_store(vertices.at[r3d_lowest_bit(left)] + i, vf_load(row + i));
    }
    shade(batch, &vertices, count, colors);
}

/* Of line i. Its colour runs from the end of one cap to the end of the other. */
INLINE vi color_along(const r3d_tile *tile, const r3d_batch *batch, const line_rows *rows, size_t i,
                      vf along) {
    const uint32_t word = word_of_line(rows, i, batch), from = word & 255, to = word >> 8 & 255;
    const float per_pixel = 0.5f / (rows->ends[1][i] + rows->half_width);
    vf share = vf_clamp(vf_mad(along, vf_set(per_pixel), vf_set(0.5f)), 0, 1);
    if (tile->list->view.perspective && rows->ends[1][i] > 0) {
        const float *depths = batch->vertices + (size_t)R3D_DEPTH * batch->stride;
        const vf weight = vf_scale(share, depths[to]);
        share = vf_div(weight, vf_mad(vf_sub(vf_set(1), share), vf_set(depths[from]), weight));
    }
    r3d_fragments pixels;
    for (uint32_t left = color_attributes(batch); left; left &= left - 1) {
        const float *row = row_of(batch, r3d_lowest_bit(left));
        vf_store(pixels.at[r3d_lowest_bit(left)],
                 vf_mad(vf_set(row[to] - row[from]), share, vf_set(row[from])));
    }
    uint32_t colors[LANES];
    shade(batch, &pixels, LANES, colors);
    return vi_load(colors);
}

/* The depth is that of a surface that the stroke would lie on top of. */
INLINE void keep_pixels(r3d_tile *tile, const line_rows *rows, size_t i, uint32_t address, vf along,
                        vi samples, vi color) {
    const vf depth = depth_along(rows, i, along);
    const vf3 plane = {
        vf_mad(depth_per_pixel(&tile->list->view, depth), vf_set(rows->half_width), depth),
        vf_set(rows->slope[i] * rows->along_x[i]), vf_set(rows->slope[i] * rows->along_y[i])};
    abuffer_add(
        &tile->abuffer, vm_bits(vi_lt(vi_set(0), samples)),
        (v_layer){vi_add(vi_lane_numbers(), vi_set((int32_t)address)), samples, color, plane});
}

INLINE bool has_gradients(const r3d_batch *batch) {
    return batch->kind == R3D_LINES && color_attributes(batch);
}

/* For any strokes. */
static void paint_cells(r3d_tile *tile, const r3d_batch *batch, const sample_places *places,
                        const line_rows *rows, const cell_list *list) {
    const bool among_faces = tile->strokes, sorts = r3d_is_sorted_here(tile->list, batch);
    const bool blends = batch->paint->alpha == R3D_ALPHA_BLEND;
    const sample_buffers to = buffers_of(tile, 0, among_faces);
    for (uint32_t n = 0; n < list->count * CELL; n += LANES) {
        const size_t i = line_of_cell(list->cells[n / CELL]);
        const uint32_t at = address_of_cell(list->cells[n / CELL]) + n % CELL;
        const vf3 pixels = centers_at(at);
        const vf along = distance_along(rows, i, pixels.x, pixels.y);
        const vi color = has_gradients(batch) ? color_along(tile, batch, rows, i, along)
                                              : vi_set((int32_t)rows->colors[i]);
        vi samples = vi_set(0);
        for (uint32_t s = 0; s < tile->samples; s++) {
            const size_t own = (size_t)s * SAMPLE_WORDS + at;
            vf3 center;
            const vm shows = test_line(&to, own, rows, i, x_at(places + s, at, at % CELL),
                                       y_at(places + s, at, 0), among_faces, &center);
            const vi under = vi_load(to.colors + own);
            if (sorts)
                samples = vi_select(shows, vi_or(samples, vi_set(1 << s)), samples);
            else if (blends)
                vi_store(to.colors + own, vi_select(shows, over(color, under), under));
            else
                put_opaque(&to, own, shows, center, color);
        }
        if (sorts)
            keep_pixels(tile, rows, i, at, along, samples, color);
    }
}

static void draw_lines(r3d_tile *tile, const r3d_batch *batch, const sample_places *places) {
    line_rows rows;
    set_up_lines(&rows, tile, batch);
    if (!rows.count)
        return;
    uint32_t colors[R3D_BATCH_VERTICES];
    if (!color_attributes(batch)) {
        shade(batch, NULL, 1, colors);
        for (uint32_t i = 0; i < rows.count; i += LANES)
            vi_store(rows.colors + i, vi_set((int32_t)colors[0]));
    } else if (!has_gradients(batch)) {
        shade_vertices(batch, colors);
        for (uint32_t i = 0; i < rows.count; i++)
            rows.colors[i] = colors[word_of_line(&rows, i, batch) & 255];
    }
    cell_list list;
    list_columns(&list, &rows);
    while (list_cells(&list)) {
        if (LANES == 1 || batch->paint->alpha == R3D_ALPHA_BLEND || has_gradients(batch))
            paint_cells(tile, batch, places, &rows, &list);
        else if (LANES > 4 && !tile->strokes)
            fill_cells(tile, places, &rows, &list, false);
        else
            fill_cells(tile, places, &rows, &list, LANES > 4 || tile->strokes);
    }
}

static void draw_points(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    uint32_t colors[R3D_BATCH_VERTICES];
    shade_vertices(batch, colors);
    R3D_KERNEL(r3d_draw_points)(tile, batch, colors, rank);
}

INLINE bool is_opaque_points(const r3d_batch *batch) {
    return batch->kind == R3D_POINTS && batch->paint->alpha != R3D_ALPHA_BLEND;
}

/* How many of the batches, from the first on, are of points that only each other can hide. */
static uint32_t count_cloud(const r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const uint32_t most = !tile->list->depth_test || tile->strokes ? 0 : RANKS - 1;
    uint32_t run = 0;
    while (run < count && run < most && is_opaque_points(&tile->list->batches[batches[run]]))
        run++;
    return run;
}

/* The strips whose faces are ready for strokes of one width. */
typedef struct bounded_strips {
    float width;
    uint32_t bits;
} bounded_strips;

static void bound_faces_under(const r3d_tile *tile, const r3d_batch *batch, bounded_strips *done) {
    if (done->width != batch->paint->width)
        *done = (bounded_strips){batch->paint->width, 0};
    const uint32_t reach = r3d_batch_reach(batch);
    const uint32_t left = batch->left > tile->x + reach ? batch->left - tile->x - reach : 0;
    for (uint32_t strip = left / 4; strip < STRIPS && tile->x + 4 * strip < batch->right + reach;
         strip++) {
        if (!(done->bits >> strip & 1))
            bound_faces(tile, strip, done->width);
        done->bits |= 1u << strip;
    }
}

static void prefetch_positions(const r3d_batch *batch) {
    r3d_prefetch_bytes(batch->vertices, 3 * sizeof *batch->vertices * batch->stride);
    r3d_prefetch_bytes(batch->primitives, sizeof *batch->primitives * batch->count);
}

void R3D_KERNEL(r3d_draw_strokes)(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    sample_places places[4];
    find_places(places, tile->samples);
    bounded_strips bounded = {0, 0};
    for (uint32_t i = 0; i < count && !tile->abuffer.overflowed;) {
        const uint32_t cloud = count_cloud(tile, batches + i, count - i);
        if (cloud >= WORTH_SORTING) {
            vi_fill(tile->ids, (size_t)tile->samples * SAMPLE_WORDS, 0);
            R3D_KERNEL(r3d_draw_near_first)(tile, batches + i, cloud, draw_points);
            i += cloud;
            continue;
        }
        const r3d_batch *batch = &tile->list->batches[batches[i++]];
        if (i < count)
            prefetch_positions(&tile->list->batches[batches[i]]);
        if (tile->list->depth_test && R3D_KERNEL(r3d_is_occluded)(tile, batch))
            continue;
        if (tile->strokes)
            bound_faces_under(tile, batch, &bounded);
        if (is_opaque_points(batch))
            draw_points(tile, batch, R3D_IN_ORDER);
        else
            draw_lines(tile, batch, places);
    }
}
