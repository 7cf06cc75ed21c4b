/* Kernel. */
#include "tiles.h"

#include "shade/color.h"

INLINE vi invert(vi words, vi bits) { return vi_sub(vi_or(words, bits), vi_and(words, bits)); }

INLINE void put_vector(uint32_t *to, vi color, vi inverted, bool overlays) {
    color = swap_red_and_blue(color);
    if (overlays)
        color = over(color, invert(vi_load(to), inverted));
    vi_store(to, invert(color, inverted));
}

INLINE void put_rows(const r3d_dib_sink *sink, const r3d_tile *tile, bool empty, bool overlays) {
    const vi background = vi_set((int32_t)tile->pass->background),
             inverted = vi_set((int32_t)sink->inverted);
    const uint32_t *const colors = tile->colors, width = tile->width;
    for (uint32_t y = 0; y < tile->height; y++) {
        uint32_t *row = sink->pixels + (size_t)(tile->y + y) * tile->pass->width + tile->x;
        for (uint32_t x = 0; x < width; x += LANES) {
            const vi color = empty ? background : vi_load_fours(colors + address_of(x, y), STRIP);
            if (overlays && !vm_bits(vi_lt(vi_set(0), vi_shr(color, 24))))
                continue;
            if (x + LANES <= width) {
                put_vector(row + x, color, inverted, overlays);
                continue;
            }
            uint32_t last[LANES] = {0};
            memcpy(last, row + x, (width - x) * sizeof *row);
            put_vector(last, color, inverted, overlays);
            memcpy(row + x, last, (width - x) * sizeof *row);
        }
    }
}

void R3D_KERNEL(r3d_tile_to_dib)(void *user, const r3d_tile *tile, bool empty) {
    const r3d_dib_sink *sink = user;
    if (sink->overlays && !empty)
        put_rows(sink, tile, false, true);
    else if (!sink->overlays)
        put_rows(sink, tile, empty, false);
}
