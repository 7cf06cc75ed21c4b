/* Kernel. */
#include "output.h"

#include "base/sort.h"
#include "image/convert.h"
#include "shade/color.h"

/* A large picture outgrows the cache anyway. Streaming it spares reading each line only to replace
 * it, and leaves the cache to the draw list and the textures. */
static bool can_stream(const r3d_memory_canvas *canvas, const r3d_tile *tile) {
    const r3d_memory_image *image = &canvas->image;
    const uintptr_t row = (uintptr_t)r3d_pixel_size(image->format) * tile->width;
    return image->width * image->height >= 1 << 20 &&
           ((uintptr_t)image->pixels | (uintptr_t)image->stride | row) % 64 == 0;
}

/* Up to TILE pixels of a row, on their way from colours to the picture's bytes. */
typedef struct tile_row {
    _Alignas(64) uint32_t words[TILE];
    uint16_t halves[TILE];
    uint32_t count;
} tile_row;

INLINE void put_vector(uint8_t *to, vi pixels, bool stream) {
    if (stream)
        vi_stream(to, pixels);
    else
        vi_store(to, pixels);
}

static void copy_row(void *to, const void *from, size_t size, bool stream) {
    size_t done = 0;
    for (; done + sizeof(vi) <= size; done += sizeof(vi))
        put_vector((uint8_t *)to + done, vi_load((const uint8_t *)from + done), stream);
    if (done < size)
        memcpy((uint8_t *)to + done, (const uint8_t *)from + done, size - done);
}

INLINE vi premultiply(vi color) {
    const vi by = in_both_halves(vi_shr(color, 24));
    return join_channels(scale_halves(red_blue(color), by),
                         scale_halves(vi_or(green_alpha(color), vi_set(0xFF0000)), by));
}

/* Lays the row's colours over the picture's pixels, which stay as they are under those that are
 * clear. Both have the picture's order of channels. `old` is only room. */
static void lay_over(const r3d_memory_image *image, tile_row *row, const uint8_t *pixels,
                     tile_row *old) {
    const bool is_565 = image->format == R3D_RGB565, straight = !is_565 && !image->premultiplied;
    copy_row(is_565 ? (void *)old->halves : old->words, pixels,
             (size_t)row->count * r3d_pixel_size(image->format), false);
    if (is_565)
        for (uint32_t x = 0; x < TILE; x++)
            old->words[x] = old->halves[x];
    for (uint32_t x = 0, count = row->count; x < count; x += LANES) {
        vi color = vi_load(row->words + x), under = vi_load(old->words + x);
        under = is_565 ? unpack_565(under) : under;
        const vm clear = vi_eq(vi_shr(color, 24), vi_set(0));
        if (is_partly_clear(color)) {
            color = over(color, straight ? premultiply(under) : under);
            color = straight ? unpremultiply(color) : color;
        }
        vi_store(row->words + x, vi_select(clear, under, color));
    }
}

static const void *to_565(tile_row *row) {
    for (uint32_t x = 0, count = row->count; x < count; x += LANES)
        vi_store(row->words + x, pack_565(vi_load(row->words + x)));
    for (uint32_t x = 0; x < TILE; x++)
        row->halves[x] = (uint16_t)row->words[x];
    return row->halves;
}

static void to_straight(tile_row *row) {
    for (uint32_t x = 0, count = row->count; x < count; x += LANES)
        if (is_partly_clear(vi_load(row->words + x)))
            vi_store(row->words + x, unpremultiply(vi_load(row->words + x)));
}

/* An empty tile is all background, and may be wider than TILE. */
static void write_rows(const r3d_memory_canvas *canvas, const r3d_tile *tile, bool empty) {
    const r3d_memory_image *image = &canvas->image;
    const uint32_t *const colors = tile->colors, width = tile->width;
    const vi background = vi_set((int32_t)tile->pass->background);
    /* On an opaque background every pixel is opaque. */
    const bool is_opaque = tile->pass->background >> 24 == 255;
    const bool swap = image->format == R3D_BGRA8, is_565 = image->format == R3D_RGB565;
    const bool overlays = canvas->overlay && !is_opaque;
    const bool divides = !is_opaque && !overlays && !is_565 && !image->premultiplied;
    const bool direct = !empty && !overlays && !divides && !is_565 && width == TILE;
    const bool stream = !overlays && can_stream(canvas, tile);
    const size_t pixel = r3d_pixel_size(image->format);
    tile_row rows[2], *row = rows;
    if (!direct)
        memset(rows, 0, sizeof rows);
    const void *bytes = NULL;
    for (uint32_t y = 0; y < tile->height; y++) {
        for (uint32_t first = 0; first < width; first += TILE) {
            uint8_t *to = r3d_pixel_at(image, tile->x + first, tile->y + y);
            const uint32_t count = row->count = width - first < TILE ? width - first : TILE;
            if (!empty || overlays || !bytes) {
                uint8_t *words = direct ? to : (uint8_t *)row->words;
                for (uint32_t x = 0; x < count; x += LANES) {
                    const vi color =
                        empty ? background : vi_load_fours(colors + address_of(x, y), STRIP);
                    put_vector(words + 4 * (size_t)x, swap ? swap_red_and_blue(color) : color,
                               direct && stream);
                }
                if (overlays)
                    lay_over(image, row, to, &rows[1]);
                if (divides)
                    to_straight(row);
                bytes = is_565 ? to_565(row) : row->words;
            }
            if (!direct)
                copy_row(to, bytes, pixel * count, stream);
        }
    }
}

static void write_distances(const r3d_memory_canvas *canvas, const r3d_tile *tile, bool empty) {
    const r3d_view *view = &tile->list->view;
    const vf scale = vf_set(view->depth_scale), offset = vf_set(view->depth_offset);
    for (uint32_t y = 0; y < tile->height; y++) {
        float *row = canvas->distances + (size_t)(tile->y + y) * canvas->image.width + tile->x,
              own[TILE];
        if (empty) {
            vi_fill(row, tile->width, r3d_float_key(INFINITY));
            continue;
        }
        for (uint32_t x = 0; x < tile->width; x += LANES) {
            const vf depth = nearest_in_row(tile, x, y);
            const vf distance =
                view->perspective ? vf_div(scale, depth) : vf_sub(offset, vf_mul(depth, scale));
            vf_store(own + x, vf_select(vf_lt(vf_set(0), depth), distance, vf_set(INFINITY)));
        }
        memcpy(row, own, tile->width * sizeof *row);
    }
}

void R3D_KERNEL(r3d_write_tile)(void *user, const r3d_tile *tile, bool empty) {
    const r3d_memory_canvas *canvas = user;
    if (!empty || !canvas->overlay || tile->pass->background >> 24)
        write_rows(canvas, tile, empty);
    v_end_streams();
    if (canvas->distances)
        write_distances(canvas, tile, empty);
}
