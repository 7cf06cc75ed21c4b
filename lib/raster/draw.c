/* Kernel: opaque batches go near to far into the visibility buffer, and then each pixel is shaded
 * once. Other triangles, lines and points are shaded as they come. What is translucent waits in the
 * A-buffer to be blended in depth order. Last, the samples are averaged. */
#include "raster/draw.h"

#include "raster/backdrop.h"
#include "raster/deferred.h"
#include "raster/forward.h"
#include "raster/occlusion.h"
#include "raster/resolve.h"
#include "raster/strokes.h"
#include "raster/visibility.h"
#include "shade/color.h"

static void average_samples(uint32_t *colors) {
    for (uint32_t at = 0; at < TILE_PIXELS; at += LANES) {
        vi samples[4];
        for (size_t s = 0; s < 4; s++)
            samples[s] = vi_load(colors + s * SAMPLE_WORDS + at);
        vi_store(colors + at, mean_of_four(samples));
    }
}

/* How many batches from the first on are all faces or all strokes, and have its kind of alpha. */
static uint32_t run_length(const r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const r3d_batch *all = tile->list->batches, *first = &all[batches[0]];
    uint32_t run = 1;
    while (run < count && all[batches[run]].paint->alpha == first->paint->alpha &&
           (all[batches[run]].kind == R3D_TRIANGLES) == (first->kind == R3D_TRIANGLES))
        run++;
    return run;
}

/* For faces that write depths. */
static void draw_by_rank(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                         r3d_batch_drawer *draw) {
    for (uint32_t i = 0; i < count; i += RANKS - 1) {
        vi_fill(tile->ids, (size_t)tile->samples * SAMPLE_WORDS, 0);
        R3D_KERNEL(r3d_draw_near_first)
        (tile, batches + i, count - i < RANKS ? count - i : RANKS - 1, draw);
        if (tile->bucket_count)
            R3D_KERNEL(r3d_shade_records)(tile);
    }
}

/* Draws the first run of these batches, and returns its length. */
static uint32_t draw_forward(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const r3d_draw_list *list = tile->list;
    const r3d_batch *first = &list->batches[batches[0]];
    const uint32_t run = run_length(tile, batches, count);
    if (first->kind != R3D_TRIANGLES) {
        R3D_KERNEL(r3d_draw_strokes)(tile, batches, run);
    } else if (list->depth_test && first->paint->alpha != R3D_ALPHA_BLEND) {
        draw_by_rank(tile, batches, run, R3D_KERNEL(r3d_draw_triangles));
    } else {
        R3D_KERNEL(r3d_draw_in_order)(tile, batches, run, R3D_KERNEL(r3d_draw_triangles));
    }
    return run;
}

/* Blends these batches in depth order. A scissor that overflows the A-buffer is drawn in parts:
 * `halvings` is how often to halve it before trying. */
NOINLINE bool blend_within(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                           r3d_scissor scissor, uint32_t halvings) {
    const uint32_t columns = (scissor.right - scissor.left + 3) / 4,
                   rows = (scissor.bottom - scissor.top + 3) / 4;
    if (!halvings || columns * rows == 1) {
        tile->scissor = scissor;
        r3d_abuffer_clear(&tile->abuffer);
        uint32_t done = 0;
        while (done < count && !tile->abuffer.overflowed)
            done += draw_forward(tile, batches + done, count - done);
        if (!tile->abuffer.overflowed)
            return R3D_KERNEL(r3d_resolve_abuffer)(tile);
        if (columns * rows == 1)
            return false;
        halvings = 1;
    }
    r3d_scissor first = scissor, second = scissor;
    if (columns >= rows)
        first.right = second.left = scissor.left + columns / 2 * 4;
    else
        first.bottom = second.top = scissor.top + rows / 2 * 4;
    return blend_within(tile, batches, count, first, halvings - 1) &&
           blend_within(tile, batches, count, second, halvings - 1);
}

bool R3D_KERNEL(r3d_draw_tile)(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const size_t words = (size_t)tile->samples * SAMPLE_WORDS;
    const r3d_ground *ground = r3d_ground_in(tile->pass, tile->x, tile->y);
    if (ground)
        R3D_KERNEL(r3d_clear_to_ground)(tile, ground);
    else if (!tile->pass->depth_only)
        vi_fill(tile->colors, words, tile->pass->background);
    vi_fill(tile->depths, words, 0);
    if (!count)
        return true;
    if (tile->strokes)
        vi_fill(r3d_stroke_depths(tile), words, 0);
    tile->scissor = (r3d_scissor){0, 0, tile->width, tile->height};
    tile->record_count = tile->bucket_count = 0;
    const r3d_batch *all = tile->list->batches;
    const r3d_batch *first = &all[batches[0]];
    const bool defers = first->kind == R3D_TRIANGLES && first->paint->alpha == R3D_ALPHA_OPAQUE;
    uint32_t done = defers ? run_length(tile, batches, count) : 0;
    draw_by_rank(tile, batches, done, R3D_KERNEL(r3d_record_batch));
    while (done < count && !r3d_is_sorted_here(tile->list, &all[batches[done]]))
        done += draw_forward(tile, batches + done, count - done);
    if (done < count && !blend_within(tile, batches + done, count - done, tile->scissor, 0))
        return false;
    if (tile->samples == 4)
        average_samples(tile->colors);
    return true;
}
