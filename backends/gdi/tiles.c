/* Kernel. */
#include "tiles.h"

#include "shade/color.h"

typedef enum store_mode { STORE, STREAM, OVERLAY } store_mode;

INLINE vi invert(vi words, vi bits) { return vi_sub(vi_or(words, bits), vi_and(words, bits)); }

INLINE void put_vector(uint32_t *to, vi color, vi inverted, store_mode mode) {
    color = swap_red_and_blue(color);
    if (mode == OVERLAY)
        color = over(color, invert(vi_load(to), inverted));
    if (mode == STREAM)
        vi_stream(to, invert(color, inverted));
    else
        vi_store(to, invert(color, inverted));
}

INLINE void put_rows(const r3d_dib_sink *sink, const r3d_tile *tile, bool empty, store_mode mode) {
    const vi background = vi_set((int32_t)tile->pass->background),
             inverted = vi_set((int32_t)sink->inverted);
    const uint32_t *const colors = tile->colors, width = tile->width;
    for (uint32_t y = 0; y < tile->height; y++) {
        uint32_t *row = sink->pixels + (size_t)(tile->y + y) * tile->pass->width + tile->x;
        for (uint32_t x = 0; x < width; x += LANES) {
            const vi color = empty ? background : vi_load_fours(colors + address_of(x, y), STRIP);
            if (mode == OVERLAY && !vm_bits(vi_lt(vi_set(0), vi_shr(color, 24))))
                continue;
            if (mode == STREAM || x + LANES <= width) {
                put_vector(row + x, color, inverted, mode);
                continue;
            }
            uint32_t last[LANES] = {0};
            memcpy(last, row + x, (width - x) * sizeof *row);
            put_vector(last, color, inverted, mode);
            memcpy(row + x, last, (width - x) * sizeof *row);
        }
    }
}

/* A large picture outgrows the cache anyway, so its lines need not be read only to be replaced. */
static bool can_stream(const r3d_dib_sink *sink, const r3d_raster_pass *pass) {
    return pass->width * pass->height >= 1 << 20 &&
           ((uintptr_t)sink->pixels | pass->width * sizeof *sink->pixels) % 64 == 0;
}

void R3D_KERNEL(r3d_tile_to_dib)(void *user, const r3d_tile *tile, bool empty) {
    const r3d_dib_sink *sink = user;
    if (sink->overlays) {
        if (!empty)
            put_rows(sink, tile, false, OVERLAY);
    } else if (can_stream(sink, tile->pass)) {
        put_rows(sink, tile, empty, STREAM);
        v_end_streams();
    } else {
        put_rows(sink, tile, empty, STORE);
    }
}
