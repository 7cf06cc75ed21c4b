#include "bitmap.h"

#include "base/bits.h"

#include <stdlib.h>

enum {
    SPREAD = 1, /* a mark in `known`, while spreading */
    /* Shrinking may move one pixel in FEW by over SLIGHT levels, and none by over VISIBLE. */
    FEW = 64,
    SLIGHT = 2,
    VISIBLE = 8,
    LEAST_SIDE = 8,
    MOST_SHRINK = 8 /* so that the sums of bilinear weights fit in 16 bits */
};

static uint32_t channel_of(uint32_t color, uint32_t channel) { return color >> 8 * channel & 255; }

static size_t area_of(const r3d_svg_bitmap *bitmap) {
    return (size_t)bitmap->width * bitmap->height;
}

bool r3d_bitmap_make(r3d_svg_bitmap *bitmap, r3d_arena *arena, uint32_t width, uint32_t height) {
    *bitmap = (r3d_svg_bitmap){width, height, 1,
                               r3d_arena_zeroed(arena, height, (size_t)width * sizeof(uint32_t)),
                               r3d_arena_zeroed(arena, height, width)};
    return bitmap->pixels && bitmap->known;
}

/* A colour's channels in 16 bits each, to be added and scaled all at once. */
#define EACH_CHANNEL UINT64_C(0x0001000100010001)

static uint64_t widened(uint32_t color) {
    return (color | (uint64_t)color << 24) & 255 * EACH_CHANNEL;
}

/* Divides by 2 to the power of `shift`, which is not 0, and rounds. */
static uint32_t narrowed(uint64_t sum, uint32_t shift) {
    const uint64_t wide = (sum + (EACH_CHANNEL << (shift - 1))) >> shift & 255 * EACH_CHANNEL;
    return (uint32_t)(wide | wide >> 24);
}

static uint32_t difference(uint32_t a, uint32_t b) {
    uint32_t most = 0;
    for (uint32_t c = 0; a != b && c < 4; c++) {
        const uint32_t step = (uint32_t)abs((int)channel_of(a, c) - (int)channel_of(b, c));
        most = step > most ? step : most;
    }
    return most;
}

r3d_bitmap_summary r3d_bitmap_summarize(const r3d_svg_bitmap *bitmap) {
    uint64_t sums[4] = {0};
    uint8_t low[4] = {255, 255, 255, 255}, high[4] = {0};
    r3d_bitmap_summary summary = {0};
    for (size_t i = 0; i < area_of(bitmap); i++) {
        summary.count += bitmap->known[i] != 0;
        for (uint32_t c = 0; bitmap->known[i] && c < 4; c++) {
            const uint8_t value = (uint8_t)channel_of(bitmap->pixels[i], c);
            sums[c] += value;
            low[c] = value < low[c] ? value : low[c];
            high[c] = value > high[c] ? value : high[c];
        }
    }
    for (uint32_t c = 0; summary.count && c < 4; c++) {
        const uint32_t range = (uint32_t)(high[c] - low[c]);
        summary.mean |= (uint32_t)((sums[c] + summary.count / 2) / summary.count) << 8 * c;
        summary.contrast = range > summary.contrast ? range : summary.contrast;
    }
    return summary;
}

/* ---- Spreading ---- */

static void copy_pixel(r3d_svg_bitmap *bitmap, size_t from, size_t to) {
    bitmap->pixels[to] = bitmap->pixels[from];
    bitmap->known[to] = SPREAD;
}

/* Fills each gap in a row or a column from its nearer end, as far as `reach`. */
static void spread_line(r3d_svg_bitmap *bitmap, size_t first, size_t step, uint32_t count,
                        uint32_t reach) {
    for (uint32_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && !bitmap->known[first + end * step];)
            end++;
        const uint32_t middle = start == 0 ? 0 : end == count ? end : (start + end) / 2;
        for (uint32_t i = start; i < middle && i - start < reach; i++)
            copy_pixel(bitmap, first + (start - 1) * step, first + i * step);
        for (uint32_t i = end; end < count && i > middle && end - i < reach; i--)
            copy_pixel(bitmap, first + end * step, first + (i - 1) * step);
    }
}

/* Mostly along columns, since the PNG holds each row's difference from the last. */
void r3d_bitmap_spread(r3d_svg_bitmap *bitmap) {
    const uint32_t width = bitmap->width, height = bitmap->height;
    for (size_t y = 0; y < height; y++)
        spread_line(bitmap, y * width, 1, width, R3D_FILTER_REACH);
    for (size_t x = 0; x < width; x++)
        spread_line(bitmap, x, width, height, height);
    for (size_t y = 0; y < height; y++)
        spread_line(bitmap, y * width, 1, width, width);
    for (size_t i = 0; i < area_of(bitmap); i++)
        bitmap->known[i] = bitmap->known[i] == SPREAD ? 0 : bitmap->known[i];
}

/* ---- Shrinking ---- */

bool r3d_bitmap_halve(r3d_svg_bitmap *bitmap, r3d_arena *arena) {
    const r3d_svg_bitmap large = *bitmap;
    if (!r3d_bitmap_make(bitmap, arena, (large.width + 1) / 2, (large.height + 1) / 2))
        return false;
    bitmap->shrink = 2 * large.shrink;
    for (size_t y = 0, to = 0; y < large.height; y += 2) {
        const size_t down = y + 1 < large.height ? large.width : 0;
        for (size_t x = 0; x < large.width; x += 2, to++) {
            const size_t first = y * large.width + x, across = x + 1 < large.width;
            const size_t square[4] = {first, first + across, first + down, first + down + across};
            uint64_t sum = 0;
            for (uint32_t i = 0; i < 4; i++) {
                sum += widened(large.pixels[square[i]]);
                bitmap->known[to] |= large.known[square[i]];
            }
            bitmap->pixels[to] = narrowed(sum, 2);
        }
    }
    return true;
}

/* Along one axis of a shrunk bitmap, the two pixels round a place in the picture. */
typedef struct filter_taps {
    uint32_t at[2], weights[2];
} filter_taps;

/* The weights add up to 2 to the power of `bits`, which is twice the shrink. */
static filter_taps taps_at(uint32_t place, uint32_t bits, uint32_t count) {
    const uint32_t span = 1u << bits, from_before = 2 * place + 1 + span / 2;
    const uint32_t second = from_before >> bits, share = from_before & (span - 1);
    return (filter_taps){{second ? second - 1 : 0, second < count ? second : count - 1},
                         {span - share, share}};
}

static uint64_t blend_in_row(const uint32_t *row, filter_taps taps) {
    return widened(row[taps.at[0]]) * taps.weights[0] + widened(row[taps.at[1]]) * taps.weights[1];
}

static bool looks_the_same(const r3d_svg_bitmap *whole, const r3d_svg_bitmap *small,
                           size_t most_moved) {
    const uint32_t bits = r3d_lowest_bit(2 * small->shrink);
    size_t moved = 0;
    for (uint32_t y = 0; y < whole->height && moved <= most_moved; y++) {
        const filter_taps down = taps_at(y, bits, small->height);
        const uint32_t *above = small->pixels + (size_t)down.at[0] * small->width,
                       *below = small->pixels + (size_t)down.at[1] * small->width;
        for (uint32_t x = 0; x < whole->width; x++) {
            const size_t at = (size_t)y * whole->width + x;
            if (!whole->known[at])
                continue;
            const filter_taps across = taps_at(x, bits, small->width);
            const uint64_t sum = blend_in_row(above, across) * down.weights[0] +
                                 blend_in_row(below, across) * down.weights[1];
            const uint32_t error = difference(narrowed(sum, 2 * bits), whole->pixels[at]);
            if (error > VISIBLE)
                return false;
            moved += error > SLIGHT;
        }
    }
    return moved <= most_moved;
}

bool r3d_bitmap_shrink(r3d_svg_bitmap *bitmap, r3d_arena *arena, size_t known) {
    const r3d_svg_bitmap whole = *bitmap;
    for (r3d_svg_bitmap small = whole;
         small.shrink < MOST_SHRINK && (small.width > LEAST_SIDE || small.height > LEAST_SIDE);
         *bitmap = small) {
        if (!r3d_bitmap_halve(&small, arena))
            return false;
        if (!looks_the_same(&whole, &small, known / FEW))
            break;
    }
    return true;
}

void r3d_bitmap_quantize(r3d_svg_bitmap *bitmap, uint32_t step) {
    uint8_t rounded[256];
    for (uint32_t level = 0; level < 256; level++)
        rounded[level] = (uint8_t)((level + step / 2) / step * step);
    for (size_t i = 0; i < area_of(bitmap); i++) {
        const uint32_t color = bitmap->pixels[i];
        if (channel_of(color, 3) == 255)
            bitmap->pixels[i] = 0xFF000000u | (uint32_t)rounded[channel_of(color, 2)] << 16 |
                                (uint32_t)rounded[channel_of(color, 1)] << 8 |
                                rounded[channel_of(color, 0)];
    }
}
