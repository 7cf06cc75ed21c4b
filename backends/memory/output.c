/* Kernel. */
#include "output.h"

#include "shade/color.h"

/* A large picture outgrows the cache anyway. Streaming it spares reading each line only to replace
 * it, and leaves the cache to the draw list and the textures. */
static bool can_stream(const r3d_memory_canvas *canvas, const r3d_tile *tile) {
    const r3d_memory_image *image = &canvas->image;
    return image->width * image->height >= 1 << 20 &&
           ((uintptr_t)image->pixels | (uintptr_t)image->stride | 4 * tile->width) % 64 == 0;
}

static void write_background(const r3d_memory_canvas *canvas, const r3d_tile *tile) {
    const r3d_memory_image *image = &canvas->image;
    uint32_t colors[TILE];
    vi_fill(colors, TILE, tile->pass->background);
    if (image->format == R3D_RGB565 || (canvas->overlay && tile->pass->background >> 24 < 255)) {
        for (uint32_t y = tile->y; y < tile->y + tile->height; y++)
            for (uint32_t x = 0; x < tile->width; x += TILE)
                r3d_row_store(image, tile->x + x, y, colors,
                              tile->width - x < TILE ? tile->width - x : TILE, canvas->overlay);
        return;
    }
    uint32_t pixel;
    r3d_row_store(image, tile->x, tile->y, colors, 1, canvas->overlay);
    memcpy(&pixel, r3d_pixel_at(image, tile->x, tile->y), sizeof pixel);
    const bool stream = can_stream(canvas, tile);
    for (uint32_t y = tile->y, width = tile->width; y < tile->y + tile->height; y++) {
        uint8_t *row = r3d_pixel_at(image, tile->x, y);
        for (size_t x = 0; stream && x < width; x += LANES)
            vi_stream(row + 4 * x, vi_set((int32_t)pixel));
        if (!stream)
            vi_fill(row, width, pixel);
    }
}

static void write_colors(const r3d_memory_canvas *canvas, const r3d_tile *tile) {
    const r3d_memory_image *image = &canvas->image;
    /* On an opaque background every pixel is opaque, and needs no converting. */
    const bool as_is =
        tile->pass->background >> 24 == 255 || (image->premultiplied && !canvas->overlay);
    const bool direct = as_is && image->format != R3D_RGB565 && tile->width == TILE;
    const bool swap = direct && image->format == R3D_BGRA8,
               stream = direct && can_stream(canvas, tile);
    const uint32_t *const colors = tile->colors;
    for (uint32_t y = 0; y < tile->height; y++) {
        uint32_t row[TILE];
        uint8_t *to = direct ? r3d_pixel_at(image, tile->x, tile->y + y) : (uint8_t *)row;
        for (uint32_t x = 0; x < TILE; x += LANES) {
            const vi color = vi_load_fours(colors + address_of(x, y), STRIP);
            const vi pixels = swap ? swap_red_and_blue(color) : color;
            if (stream)
                vi_stream(to + 4 * (size_t)x, pixels);
            else
                vi_store(to + 4 * (size_t)x, pixels);
        }
        if (!direct)
            r3d_row_store(image, tile->x, tile->y + y, row, tile->width, canvas->overlay);
    }
}

static void write_distances(const r3d_memory_canvas *canvas, const r3d_tile *tile, bool empty) {
    const r3d_view *view = &tile->list->view;
    r3d_tile_read_depths(tile, empty, canvas->distances);
    for (size_t y = tile->y; y < tile->y + tile->height; y++) {
        float *row = canvas->distances + y * canvas->image.width + tile->x;
        for (uint32_t x = 0; x < tile->width; x++)
            row[x] = row[x] == 0         ? INFINITY
                     : view->perspective ? view->depth_scale / row[x]
                                         : view->depth_offset - row[x] * view->depth_scale;
    }
}

void R3D_KERNEL(r3d_write_tile)(void *user, const r3d_tile *tile, bool empty) {
    const r3d_memory_canvas *canvas = user;
    (empty ? write_background : write_colors)(canvas, tile);
    v_end_streams();
    if (canvas->distances)
        write_distances(canvas, tile, empty);
}
