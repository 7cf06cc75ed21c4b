/* Kernel: clears a tile, draws its batches, and writes it to the target. */
#include "kernel.h"

INLINE void fill(void *words, size_t count, uint32_t value) {
    char *const bytes = words;
    const size_t whole = count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES)
        vi_store(bytes + 4 * i, vi_set((int32_t)value));
    for (size_t i = whole; i < count; i++)
        memcpy(bytes + 4 * i, &value, sizeof value);
}

/* A large picture outgrows the cache anyway. Streaming it spares reading each line only to replace
 * it, and leaves the cache to the draw list and the textures. */
static bool can_stream(const r3d_tile *tile) {
    const r3d_memory_desc *desc = &tile->canvas->desc;
    return desc->width * desc->height >= 1 << 20 &&
           ((uintptr_t)desc->pixels | (uintptr_t)desc->stride | 4 * tile->width) % 64 == 0;
}

static void write_background(const r3d_tile *tile) {
    const r3d_canvas *canvas = tile->canvas;
    const r3d_memory_desc *desc = &canvas->desc;
    uint32_t colors[TILE];
    fill(colors, TILE, canvas->background);
    if (desc->format == R3D_RGB565 || (desc->overlay && canvas->background >> 24 < 255)) {
        for (uint32_t y = tile->y; y < tile->y + tile->height; y++)
            for (uint32_t x = 0; x < tile->width; x += TILE)
                r3d_canvas_store(canvas, tile->x + x, y, colors,
                                 tile->width - x < TILE ? tile->width - x : TILE);
        return;
    }
    uint32_t pixel;
    r3d_canvas_store(canvas, tile->x, tile->y, colors, 1);
    memcpy(&pixel, r3d_canvas_pixel(canvas, tile->x, tile->y), sizeof pixel);
    const bool stream = can_stream(tile);
    for (uint32_t y = tile->y, width = tile->width; y < tile->y + tile->height; y++) {
        char *row = r3d_canvas_pixel(canvas, tile->x, y);
        for (size_t x = 0; stream && x < width; x += LANES)
            vi_stream(row + 4 * x, vi_set((int32_t)pixel));
        if (!stream)
            fill(row, width, pixel);
    }
}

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

INLINE vi swap_red_and_blue(vi color) {
    const vi rb = red_blue(color);
    return vi_or(vi_sub(color, rb), vi_or(vi_shl(rb, 16), vi_shr(rb, 16)));
}

static void write_colors(const r3d_tile *tile) {
    const r3d_canvas *canvas = tile->canvas;
    const r3d_memory_desc *desc = &canvas->desc;
    /* On an opaque background every pixel is opaque, and needs no converting. */
    const bool as_is = canvas->background >> 24 == 255 || (desc->premultiplied && !desc->overlay);
    const bool direct = as_is && desc->format != R3D_RGB565 && tile->width == TILE;
    const bool swap = direct && desc->format == R3D_BGRA8, stream = direct && can_stream(tile);
    const uint32_t *const colors = tile->colors;
    for (uint32_t y = 0; y < tile->height; y++) {
        uint32_t row[TILE];
        char *to = direct ? r3d_canvas_pixel(canvas, tile->x, tile->y + y) : (char *)row;
        for (uint32_t x = 0; x < TILE; x += LANES) {
            const vi color = vi_load_fours(colors + address_of(x, y), STRIP);
            const vi pixels = swap ? swap_red_and_blue(color) : color;
            if (stream)
                vi_stream(to + 4 * (size_t)x, pixels);
            else
                vi_store(to + 4 * (size_t)x, pixels);
        }
        if (!direct)
            r3d_canvas_store(canvas, tile->x, tile->y + y, row, tile->width);
    }
}

static void write_distances(const r3d_tile *tile, bool empty) {
    const r3d_view *view = &tile->list->view;
    for (uint32_t y = 0; y < tile->height; y++) {
        float *row =
            tile->canvas->distances + (size_t)(tile->y + y) * tile->canvas->desc.width + tile->x;
        for (uint32_t x = 0; x < tile->width; x++) {
            float depth = 0;
            for (uint32_t s = 0; !empty && s < tile->samples; s++) {
                const uint32_t at = s * TILE_PIXELS + address_of(x, y);
                const float stroke = tile->strokes ? r3d_stroke_depths(tile)[at] : 0;
                const float sample = stroke > 0 ? stroke : tile->depths[at];
                depth = sample > depth ? sample : depth;
            }
            row[x] = depth == 0          ? INFINITY
                     : view->perspective ? view->depth_scale / depth
                                         : view->depth_offset - depth * view->depth_scale;
        }
    }
}

static void draw_forward(r3d_tile *tile, const r3d_batch *batch) {
    if (tile->list->depth_test && R3D_KERNEL(r3d_is_occluded)(tile, batch))
        return;
    (batch->kind == R3D_TRIANGLES ? R3D_KERNEL(r3d_draw_triangles)
                                  : R3D_KERNEL(r3d_draw_strokes))(tile, batch);
}

/* Blends these batches in depth order. A window that overflows the A-buffer is drawn in parts:
 * `halvings` is how often to halve it before trying. */
static bool blend_window(r3d_tile *tile, const uint32_t *batches, uint32_t count, r3d_window window,
                         uint32_t halvings) {
    const uint32_t columns = (window.right - window.left + 3) / 4,
                   rows = (window.bottom - window.top + 3) / 4;
    if (!halvings || columns * rows == 1) {
        tile->window = window;
        tile->abuffer.count = 0;
        tile->abuffer.overflowed = false;
        uint32_t done = 0;
        while (done < count && !tile->abuffer.overflowed)
            draw_forward(tile, &tile->list->batches[batches[done++]]);
        if (!tile->abuffer.overflowed) {
            R3D_KERNEL(r3d_resolve_abuffer)(tile);
            return true;
        }
        if (columns * rows == 1)
            return false;
        for (halvings = 1; halvings < 4 && done << halvings < count + count / 2;)
            halvings++;
    }
    r3d_window first = window, second = window;
    if (columns >= rows)
        first.right = second.left = window.left + columns / 2 * 4;
    else
        first.bottom = second.top = window.top + rows / 2 * 4;
    return blend_window(tile, batches, count, first, halvings - 1) &&
           blend_window(tile, batches, count, second, halvings - 1);
}

static bool is_opaque_faces(const r3d_batch *batch) {
    return batch->kind == R3D_TRIANGLES && batch->paint->alpha == R3D_ALPHA_OPAQUE;
}

static bool draw_batches(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    const size_t words = (size_t)tile->samples * TILE_PIXELS;
    fill(tile->depths, words, 0);
    fill(tile->colors, words, tile->canvas->background);
    if (tile->strokes)
        fill(r3d_stroke_depths(tile), words, 0);
    tile->window = (r3d_window){0, 0, tile->width, tile->height};
    tile->record_count = tile->slot_count = 0;
    const r3d_batch *all = tile->list->batches;
    uint32_t done = 0;
    while (done < count && is_opaque_faces(&all[batches[done]]))
        done++;
    for (uint32_t i = 0; i < done; i += RANKS - 1) {
        fill(tile->ids, words, 0);
        R3D_KERNEL(r3d_record_batches)(tile, batches + i, done - i < RANKS ? done - i : RANKS - 1);
        R3D_KERNEL(r3d_shade_records)(tile);
    }
    for (; done < count && !r3d_is_sorted_here(tile->list, &all[batches[done]]); done++)
        draw_forward(tile, &all[batches[done]]);
    if (done < count && !blend_window(tile, batches + done, count - done, tile->window, 0))
        return false;
    if (tile->samples == 4)
        average_samples(tile->colors);
    return true;
}

bool R3D_KERNEL(r3d_draw_tile)(r3d_tile *tile, const uint32_t *batches, uint32_t count) {
    if (!count)
        write_background(tile);
    else if (draw_batches(tile, batches, count))
        write_colors(tile);
    else
        return false;
    v_end_streams();
    if (tile->canvas->distances)
        write_distances(tile, count == 0);
    return true;
}
