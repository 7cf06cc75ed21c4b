/* Kernel: opaque batches go near to far into the visibility buffer, and then each pixel is shaded
 * once. Other triangles, lines and points are shaded as they come. What is translucent waits in the
 * A-buffer to be blended in depth order. Last, the samples are averaged. */
#include "raster/draw.h"

#include "raster/deferred.h"
#include "raster/forward.h"
#include "raster/occlusion.h"
#include "raster/resolve.h"
#include "raster/strokes.h"
#include "raster/visibility.h"
#include "shade/color.h"

static void average_samples(uint32_t *colors) {
    for (uint32_t at = 0; at < TILE_PIXELS; at += LANES) {
        vi rb = vi_set(0x00020002), ga = rb;
        for (size_t s = 0; s < 4; s++) {
            const vi color = vi_load(colors + s * TILE_PIXELS + at);
            rb = vi_add(rb, red_blue(color));
            ga = vi_add(ga, green_alpha(color));
        }
        vi_store(colors + at, join_channels(red_blue(vi_shr(rb, 2)), red_blue(vi_shr(ga, 2))));
    }
}

/* Draws a batch of triangles, or a run of batches of strokes that all blend or all do not. Returns
 * how many batches that was. */
static uint32_t draw_forward(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const r3d_batch *all = tile->list->batches, *first = &all[batches[0]];
    if (first->kind == R3D_TRIANGLES) {
        if (!tile->list->depth_test || !R3D_KERNEL(r3d_is_occluded)(tile, first))
            R3D_KERNEL(r3d_draw_triangles)(tile, first);
        return 1;
    }
    uint32_t run = 1;
    while (run < count && all[batches[run]].kind != R3D_TRIANGLES &&
           all[batches[run]].paint->alpha == first->paint->alpha)
        run++;
    R3D_KERNEL(r3d_draw_strokes)(tile, batches, run);
    return run;
}

/* Blends these batches in depth order. A scissor that overflows the A-buffer is drawn in parts:
 * `halvings` is how often to halve it before trying. */
static bool blend_within(r3d_tile *tile, const uint32_t *batches, uint32_t count,
                         r3d_scissor scissor, uint32_t halvings) {
    const uint32_t columns = (scissor.right - scissor.left + 3) / 4,
                   rows = (scissor.bottom - scissor.top + 3) / 4;
    if (!halvings || columns * rows == 1) {
        tile->scissor = scissor;
        tile->abuffer.count = 0;
        tile->abuffer.overflowed = false;
        uint32_t done = 0;
        while (done < count && !tile->abuffer.overflowed)
            done += draw_forward(tile, batches + done, count - done);
        if (!tile->abuffer.overflowed) {
            R3D_KERNEL(r3d_resolve_abuffer)(tile);
            return true;
        }
        if (columns * rows == 1)
            return false;
        for (halvings = 1; halvings < 4 && done << halvings < count + count / 2;)
            halvings++;
    }
    r3d_scissor first = scissor, second = scissor;
    if (columns >= rows)
        first.right = second.left = scissor.left + columns / 2 * 4;
    else
        first.bottom = second.top = scissor.top + rows / 2 * 4;
    return blend_within(tile, batches, count, first, halvings - 1) &&
           blend_within(tile, batches, count, second, halvings - 1);
}

static bool is_opaque_faces(const r3d_batch *batch) {
    return batch->kind == R3D_TRIANGLES && batch->paint->alpha == R3D_ALPHA_OPAQUE;
}

bool R3D_KERNEL(r3d_draw_tile)(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const size_t words = (size_t)tile->samples * TILE_PIXELS;
    vi_fill(tile->depths, words, 0);
    if (!tile->pass->depth_only)
        vi_fill(tile->colors, words, tile->pass->background);
    if (tile->strokes)
        vi_fill(r3d_stroke_depths(tile), words, 0);
    tile->scissor = (r3d_scissor){0, 0, tile->width, tile->height};
    tile->record_count = tile->bucket_count = 0;
    const r3d_batch *all = tile->list->batches;
    uint32_t done = 0;
    while (done < count && is_opaque_faces(&all[batches[done]]))
        done++;
    for (uint32_t i = 0; i < done; i += RANKS - 1) {
        vi_fill(tile->ids, words, 0);
        R3D_KERNEL(r3d_draw_near_first)
        (tile, batches + i, done - i < RANKS ? done - i : RANKS - 1, R3D_KERNEL(r3d_record_batch));
        R3D_KERNEL(r3d_shade_records)(tile);
    }
    while (done < count && !r3d_is_sorted_here(tile->list, &all[batches[done]]))
        done += draw_forward(tile, batches + done, count - done);
    if (done < count && !blend_within(tile, batches + done, count - done, tile->scissor, 0))
        return false;
    if (tile->samples == 4)
        average_samples(tile->colors);
    return true;
}
