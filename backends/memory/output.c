/* Kernel. */
#include "output.h"

#include "base/sort.h"
#include "image/convert.h"
#include "shade/color.h"

/* A tile's share of the picture. */
typedef struct pixel_block {
    uint32_t x, y, width, height;
    uint32_t background;
    /* In strips. If NULL, the block is all background, and may be wider than TILE. */
    const uint32_t *colors;
} pixel_block;

/* A large picture outgrows the cache anyway. Streaming it spares reading each line only to replace
 * it, and leaves the cache to the draw list and the textures. */
static bool can_stream(const r3d_memory_canvas *canvas, const pixel_block *block) {
    const r3d_memory_image *image = &canvas->image;
    const uintptr_t row = (uintptr_t)r3d_pixel_size(image->format) * block->width;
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

/* These two test last, so that they are vectorised also in a build that is tuned for size. */
static void widen(tile_row *row) {
    uint32_t x = 0;
    do
        row->words[x] = row->halves[x];
    while (++x < TILE);
}

static void narrow(tile_row *row) {
    uint32_t x = 0;
    do
        row->halves[x] = (uint16_t)row->words[x];
    while (++x < TILE);
}

/* Lays the row's colours over the picture's pixels, which stay as they are under those that are
 * clear. Both have the picture's order of channels. `old` is only room. */
static void lay_over(const r3d_memory_image *image, tile_row *row, const uint8_t *pixels,
                     tile_row *old) {
    const bool is_565 = r3d_is_565(image->format), straight = !is_565 && !image->premultiplied;
    copy_row(is_565 ? (void *)old->halves : old->words, pixels,
             (size_t)row->count * r3d_pixel_size(image->format), false);
    if (is_565)
        widen(old);
    for (uint32_t x = 0, count = row->count; x < count; x += LANES) {
        vi color = vi_load(row->words + x), under = vi_load(old->words + x);
        under = is_565 ? unpack_565(in_byte_order(under, image->format)) : under;
        const vm clear = vi_eq(vi_shr(color, 24), vi_set(0));
        if (is_partly_clear(color)) {
            color = over(color, straight ? premultiply(under) : under);
            color = straight ? unpremultiply(color) : color;
        }
        vi_store(row->words + x, vi_select(clear, under, color));
    }
}

static const void *to_565(const r3d_memory_canvas *canvas, tile_row *row, uint32_t y) {
    static const float bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const bool dithers = canvas->dither;
    const r3d_pixel_format format = canvas->image.format;
    float offsets[MAX_LANES];
    for (uint32_t x = 0; dithers && x < MAX_LANES; x++)
        offsets[x] = (bayer[(canvas->top + y) % 4][x % 4] - 7.5f) / 16;
    for (uint32_t x = 0, count = row->count; x < count; x += LANES) {
        const vi color = vi_load(row->words + x);
        const vi word = dithers ? dither_565(color, vf_load(offsets + x % 4)) : pack_565(color);
        vi_store(row->words + x, in_byte_order(word, format));
    }
    narrow(row);
    return row->halves;
}

static void to_straight(tile_row *row) {
    for (uint32_t x = 0, count = row->count; x < count; x += LANES)
        if (is_partly_clear(vi_load(row->words + x)))
            vi_store(row->words + x, unpremultiply(vi_load(row->words + x)));
}

static void write_rows(const r3d_memory_canvas *canvas, const pixel_block *block) {
    const r3d_memory_image *image = &canvas->image;
    const uint32_t *const colors = block->colors, width = block->width;
    const bool empty = !colors;
    const vi background = vi_set((int32_t)block->background);
    /* On an opaque background every pixel is opaque. */
    const bool is_opaque = block->background >> 24 == 255;
    const bool swap = image->format == R3D_BGRA8, is_565 = r3d_is_565(image->format);
    const bool overlays = canvas->overlay && !is_opaque;
    const bool divides = !is_opaque && !overlays && !is_565 && !image->premultiplied;
    const bool direct = !empty && !overlays && !divides && !is_565 && width == TILE;
    const bool stream = !overlays && can_stream(canvas, block);
    const size_t pixel = r3d_pixel_size(image->format);
    tile_row rows[2], *row = rows;
    if (!direct)
        memset(rows, 0, sizeof rows);
    const void *bytes = NULL;
    for (uint32_t y = 0; y < block->height; y++) {
        for (uint32_t first = 0; first < width; first += TILE) {
            uint8_t *to = r3d_pixel_at(image, block->x + first, block->y + y);
            const uint32_t count = row->count = width - first < TILE ? width - first : TILE;
            if (!empty || overlays || !bytes || (canvas->dither && !first)) {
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
                bytes = is_565 ? to_565(canvas, row, block->y + y) : row->words;
            }
            if (!direct)
                copy_row(to, bytes, pixel * count, stream);
        }
    }
}

/* The depths of what is nearest in row `y` of the picture's pixels that the tile holds. */
static void find_nearest(const r3d_tile *tile, uint32_t scale, uint32_t y, float depths[TILE]) {
    for (uint32_t x = 0; x < tile->width; x += LANES) {
        const vf upper = nearest_in_row(tile, x, y * scale);
        vf_store(depths + x, scale > 1 ? vf_max(nearest_in_row(tile, x, 2 * y + 1), upper) : upper);
    }
    for (size_t x = 0; scale > 1 && x < tile->width / 2; x++)
        depths[x] = depths[2 * x] > depths[2 * x + 1] ? depths[2 * x] : depths[2 * x + 1];
}

static void write_distances(const r3d_memory_canvas *canvas, const r3d_tile *tile,
                            const pixel_block *block) {
    const r3d_view *view = &tile->list->view;
    const vf scale = vf_set(view->depth_scale), offset = vf_set(view->depth_offset);
    for (uint32_t y = 0; y < block->height; y++) {
        float *row = canvas->distances + (size_t)(block->y + y) * canvas->image.width + block->x,
              own[TILE];
        if (!block->colors) {
            vi_fill(row, block->width, r3d_float_key(INFINITY));
            continue;
        }
        find_nearest(tile, canvas->scale, y, own);
        for (uint32_t x = 0; x < block->width; x += LANES) {
            const vf depth = vf_load(own + x);
            const vf distance =
                view->perspective ? vf_div(scale, depth) : vf_sub(offset, vf_mul(depth, scale));
            vf_store(own + x, vf_select(vf_lt(vf_set(0), depth), distance, vf_set(INFINITY)));
        }
        memcpy(row, own, block->width * sizeof *row);
    }
}

/* Gives `means`, which are in strips as a tile's colours are, the mean of each 2 by 2 of those. */
static void average_fours(const pixel_block *block, uint32_t *means) {
    for (uint32_t strip = 0; strip < STRIPS / 2; strip++)
        for (uint32_t at = strip * STRIP; at < strip * STRIP + 4 * block->height; at += LANES) {
            const vi address = vi_add(vi_lane_numbers(), vi_set((int32_t)at));
            uint32_t corners[LANES];
            vi_store(corners, vi_address_of(vi_shl(vi_column_of(address), 1),
                                            vi_shl(vi_row_of(address), 1)));
            vi four[4];
            vi_gather_pairs(block->colors, corners, four);
            vi_gather_pairs(block->colors + address_of(0, 1), corners, four + 2);
            vi_store(means + at, mean_of_four(four));
        }
}

void R3D_KERNEL(r3d_write_tile)(void *user, const r3d_tile *tile, bool empty) {
    const r3d_memory_canvas *canvas = user;
    const uint32_t shift = canvas->scale / 2;
    pixel_block block = {tile->x >> shift,       (tile->y >> shift) - canvas->top,
                         tile->width >> shift,   tile->height >> shift,
                         tile->pass->background, empty ? NULL : tile->colors};
    _Alignas(64) uint32_t means[STRIPS / 2 * STRIP];
    if (shift && !empty) {
        average_fours(&block, means);
        block.colors = means;
    }
    if (!empty || !canvas->overlay || block.background >> 24)
        write_rows(canvas, &block);
    v_end_streams();
    if (canvas->distances)
        write_distances(canvas, tile, &block);
}
