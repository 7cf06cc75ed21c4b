/* Kernel: all points of a batch have one size, so each gets the same number of cells, which is
 * enough wherever it lies. No branch then depends on a point. */
#include "raster/points.h"

#include "raster/stroke_test.h"

enum { POINTS = R3D_BATCH_VERTICES };

/* For one of the samples, by vertex. */
typedef struct point_rows {
    _Alignas(64) float x[POINTS], y[POINTS];  /* from the corner of the first cell */
    uint32_t addresses[POINTS];               /* of that cell */
    float depths[POINTS], reaches[2][POINTS]; /* over earlier batches, and over later ones */
    uint32_t touching[R3D_BATCH_PRIMITIVES + 1],
        count;              /* those in the tile, in the batch's order */
    uint32_t strips, cells; /* across each, and down */
    float half;
} point_rows;

/* How many steps of `size` pixels it takes to hold `pixels`, wherever those start. */
INLINE uint32_t steps_over(uint32_t pixels, uint32_t size) {
    const uint32_t steps = (pixels + 2 * size - 2) / size;
    return steps < TILE / size ? steps : TILE / size;
}

/* The first of those steps, in pixels, moved so that all are in the tile. */
INLINE vi first_step(vf middle, float half, uint32_t steps, uint32_t size) {
    const vf first = vf_add(middle, vf_set(0.5f - half));
    return vi_and(vi_of(vf_clamp(first, 0, (float)(TILE - steps * size))), vi_set(-(int32_t)size));
}

INLINE void find_touching(point_rows *rows, const r3d_tile *tile, const r3d_batch *batch) {
    const vf middle = vf_set(TILE / 2.0f), reach = vf_set(TILE / 2.0f + rows->half);
    uint64_t touches = 0;
    for (uint32_t i = 0; i < batch->stride; i += LANES) {
        const vf3 p = from_corner(tile, vf3_load(batch->vertices + i, batch->stride));
        const vf distance = vf_max(vf_abs(vf_sub(p.x, middle)), vf_abs(vf_sub(p.y, middle)));
        touches |= (uint64_t)vm_bits(vf_lt(distance, reach)) << i;
        /* With no depth test, every sample passes. */
        const vf tolerance =
            tile->list->depth_test ? depth_tolerance(vf_set(0), p.z, vf_set(0)) : vf_set(INFINITY);
        vf_store(rows->depths + i, p.z);
        vf_store(rows->reaches[0] + i, vf_add(p.z, tolerance));
        vf_store(rows->reaches[1] + i, vf_sub(p.z, tolerance));
    }
    size_t count = 0;
    for (const uint32_t *word = batch->primitives, *end = word + batch->count; word < end; word++) {
        rows->touching[count] = *word & 255;
        count += touches >> (*word & 63) & 1;
    }
    rows->count = (uint32_t)count;
}

INLINE void place_points(point_rows *rows, const r3d_tile *tile, const r3d_batch *batch,
                         uint32_t sample) {
    const vf3 offset = to_sample(tile->samples, sample);
    for (uint32_t i = 0; i < batch->stride; i += LANES) {
        const vf3 p = from_corner(tile, vf3_load(batch->vertices + i, batch->stride));
        const vf x = vf_sub(p.x, offset.x), y = vf_sub(p.y, offset.y);
        const vi left = first_step(x, rows->half, rows->strips, 4),
                 top = first_step(y, rows->half, rows->cells, CELL_ROWS);
        vf_store(rows->x + i, vf_sub(x, vf_of(left)));
        vf_store(rows->y + i, vf_sub(y, vf_of(top)));
        vi_store(rows->addresses + i, vi_address_of(left, top));
    }
}

INLINE void splat(const r3d_tile *tile, const point_rows *rows, const uint32_t *colors,
                  uint32_t sample, uint32_t rank, uint32_t strips, uint32_t cells,
                  bool among_faces) {
    const sample_buffers buffers = buffers_of(tile, sample, among_faces);
    const vf half = vf_set(rows->half);
    const vi own_rank = vi_set((int32_t)rank);
    for (const uint32_t *next = rows->touching, *end = next + rows->count; next < end; next++) {
        const size_t i = *next;
        const sample_buffers to = buffers_from(buffers, rows->addresses[i], among_faces);
        const vf3 point = vf3_set(rows->x[i], rows->y[i], rows->depths[i]);
        const vf over_earlier = vf_set(rows->reaches[0][i]),
                 over_later = vf_set(rows->reaches[1][i]);
        const vi color = vi_set((int32_t)colors[i]);
        for (uint32_t strip = 0; strip < strips; strip++) {
            for (uint32_t down = 0; down < cells * CELL; down += LANES) {
                const size_t at = strip * STRIP + down;
                const vf3 center = {vf_sub(point.x, centers_at(strip * STRIP + down % 4).x),
                                    vf_sub(point.y, centers_at(down).y), point.z};
                const vm covered =
                    vm_and(vf_lt(vf_abs(center.x), half), vf_lt(vf_abs(center.y), half));
                const vi old_rank = among_faces ? own_rank : vi_load(to.ids + at);
                const vf reach = vf_select(vi_lt(own_rank, old_rank), over_later, over_earlier);
                const vm shows = test_stroke(&to, at, covered, center, reach, among_faces);
                put_opaque(&to, at, shows, center, color);
                if (!among_faces)
                    vi_store(to.ids + at, vi_select(shows, own_rank, old_rank));
            }
        }
    }
}

void R3D_KERNEL(r3d_draw_points)(const r3d_tile *tile, const r3d_batch *batch,
                                 const uint32_t *colors, uint32_t rank) {
    point_rows rows;
    /* Samples lie an odd number of nudges from a point. So this size covers the same ones, and
     * nothing that is added to it is rounded. */
    const uint32_t steps = (uint32_t)(batch->paint->width * 256 + 0.5f),
                   pixels = (steps + 255) / 256;
#ifdef R3D_FOR_AVX512
    /* A small point leaves most of 16 lanes idle. */
    if (pixels <= 3) {
        r3d_draw_points_avx2(tile, batch, colors, rank);
        return;
    }
#endif
    rows.half = (float)steps / 512;
    rows.strips = steps_over(pixels, 4);
    rows.cells = steps_over(pixels, CELL_ROWS);
    find_touching(&rows, tile, batch);
    for (uint32_t s = 0; rows.count && s < tile->samples; s++) {
        place_points(&rows, tile, batch, s);
        if (LANES > 4 && !tile->strokes && rows.strips == 2 && rows.cells == 2)
            splat(tile, &rows, colors, s, rank, 2, 2, false);
        else if (LANES > 1 && !tile->strokes)
            splat(tile, &rows, colors, s, rank, rows.strips, rows.cells, false);
        else
            splat(tile, &rows, colors, s, rank, rows.strips, rows.cells,
                  LANES > 1 || tile->strokes);
    }
}
