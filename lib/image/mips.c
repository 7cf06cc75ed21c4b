#include "image/mips.h"

#include "image/srgb.h"

static void halve_even_row(uint32_t *row, const uint32_t *upper, const uint32_t *lower,
                           size_t width) {
    const uint32_t mask = 0x00FF00FF, half = 0x00020002;
    for (size_t x = 0; x < width; x++) {
        const uint32_t a = upper[2 * x], b = upper[2 * x + 1];
        const uint32_t c = lower[2 * x], d = lower[2 * x + 1];
        const uint32_t even = (a & mask) + (b & mask) + (c & mask) + (d & mask) + half;
        const uint32_t odd =
            (a >> 8 & mask) + (b >> 8 & mask) + (c >> 8 & mask) + (d >> 8 & mask) + half;
        row[x] = (even >> 2 & mask) | (odd >> 2 & mask) << 8;
    }
}

/* The shares, in 256ths, of texels 2i, 2i + 1 and 2i + 2 of `size` in texel i of the next level. */
static void box_weights(uint32_t size, uint32_t i, uint32_t weights[3]) {
    weights[0] = size % 2 ? (256 * (size / 2 - i) + size / 2) / size : 128;
    weights[2] = size % 2 && size > 1 ? (256 * (i + 1) + size / 2) / size : 0;
    weights[1] = 256 - weights[0] - weights[2];
}

/* Taps past the edge land on the border. With a size of 1, that repeats the only texel. */
static void halve_odd_row(uint32_t *row, const uint32_t *upper, const r3d_mip *from, uint32_t y,
                          uint32_t width) {
    const uint64_t mask = UINT64_C(0xFF000000FF), half = UINT64_C(0x800000008000);
    uint32_t down[3], across[3];
    box_weights(from->height, y, down);
    for (uint32_t x = 0; x < width; x++) {
        box_weights(from->width, x, across);
        uint64_t low = half, high = half;
        for (size_t j = 0; j < (down[2] ? 3u : 2u); j++)
            for (size_t i = 0; i < (across[2] ? 3u : 2u); i++) {
                const uint64_t texel = upper[j * (from->width + 2) + 2 * (size_t)x + i];
                const uint64_t weight = (uint64_t)down[j] * across[i];
                low += ((texel & 255) | (texel & 0xFF00) << 24) * weight;
                high += ((texel >> 16 & 255) | (texel >> 24) << 32) * weight;
            }
        low = low >> 16 & mask;
        high = high >> 16 & mask;
        row[x] = (uint32_t)((low | low >> 24) & 0xFFFF) | (uint32_t)(high | high >> 24) << 16;
    }
}

void r3d_fill_light_tables(r3d_light_tables *tables) {
    for (uint32_t i = 0; i < 256; i++)
        tables->linear[i] = (uint16_t)(decode_srgb_channel((float)i / 255) * 4095 + 0.5f);
    for (uint32_t i = 0; i < 4096; i++)
        tables->display[i] = (uint8_t)(encode_srgb_channel((float)i / 4095) * 255 + 0.5f);
}

/* As in a browser, a faint texel's colour counts as much as a solid one's. But that of a nearly
 * clear texel has been lost. */
static uint32_t mean_of_translucent(const uint32_t texels[4], uint32_t alpha,
                                    const r3d_light_tables *tables) {
    enum { FAINT = 16 };
    uint32_t sums[3] = {0}, total = 0, mean = alpha << 24;
    for (const uint32_t *texel = texels; texel < texels + 4; texel++) {
        const uint32_t own = *texel >> 24, weight = own < FAINT ? own : FAINT,
                       scale = own ? (255u << 16) / own : 0;
        for (uint32_t k = 0; k < 3; k++)
            sums[k] += weight * tables->linear[(*texel >> 8 * k & 255) * scale >> 16];
        total += weight;
    }
    for (uint32_t k = 0; k < 3; k++)
        mean |= (tables->display[sums[k] / total] * alpha + 127) / 255 << 8 * k;
    return mean;
}

/* Where solid texels differ much, the mean of their light is brighter than that of their values. */
static void brighten_row(uint32_t *row, const uint32_t *upper, const uint32_t *lower, size_t width,
                         const r3d_light_tables *tables) {
    for (size_t x = 0; x < width; x++) {
        const uint32_t a = upper[2 * x], b = upper[2 * x + 1], c = lower[2 * x],
                       d = lower[2 * x + 1];
        if (!(((a ^ b) | (a ^ c) | (a ^ d)) & 0xE0E0E0E0))
            continue;
        if ((a & b & c & d & row[x]) >> 24 != 255) {
            row[x] = mean_of_translucent((uint32_t[]){a, b, c, d}, row[x] >> 24, tables);
            continue;
        }
        uint32_t texel = 0xFF000000;
        for (uint32_t shift = 0; shift < 24; shift += 8) {
            const uint8_t v[4] = {(uint8_t)(a >> shift), (uint8_t)(b >> shift),
                                  (uint8_t)(c >> shift), (uint8_t)(d >> shift)};
            const uint16_t *linear = tables->linear;
            const int32_t gain =
                tables
                    ->display[(linear[v[0]] + linear[v[1]] + linear[v[2]] + linear[v[3]] + 2) / 4] -
                (v[0] + v[1] + v[2] + v[3] + 2) / 4;
            const uint32_t value = (row[x] >> shift & 255) + (uint32_t)(gain > 0 ? gain : 0);
            texel |= (value < 255 ? value : 255) << shift;
        }
        row[x] = texel;
    }
}

void r3d_halve_row(uint32_t *row, const uint32_t *upper, const r3d_mip *from, uint32_t y,
                   const r3d_light_tables *tables) {
    const uint32_t width = from->width > 1 ? from->width / 2 : 1;
    if (from->width % 2 || from->height % 2)
        halve_odd_row(row, upper, from, y, width);
    else
        halve_even_row(row, upper, upper + from->width + 2, width);
    if (tables)
        brighten_row(row, upper, upper + from->width + 2, width, tables);
}

static void halve(uint32_t *texels, const r3d_mip *from, const r3d_mip *to,
                  const r3d_light_tables *tables) {
    for (uint32_t y = 0; y < to->height; y++)
        r3d_halve_row(r3d_mip_row(texels, to, y), r3d_mip_row(texels, from, 2 * y), from, y,
                      tables);
}

static void wrap_border(uint32_t *texels, const r3d_mip *level) {
    const size_t stride = level->width + 2;
    for (uint32_t y = 0; y < level->height; y++) {
        uint32_t *row = r3d_mip_row(texels, level, y);
        row[-1] = row[level->width - 1];
        row[level->width] = row[0];
    }
    uint32_t *first = r3d_mip_row(texels, level, 0) - 1;
    uint32_t *last = r3d_mip_row(texels, level, level->height - 1) - 1;
    memcpy(first - stride, last, stride * sizeof *first);
    memcpy(last + stride, first, stride * sizeof *first);
}

void r3d_make_mips(const r3d_image *image, uint32_t *texels, bool holds_light) {
    r3d_light_tables tables;
    if (holds_light)
        r3d_fill_light_tables(&tables);
    for (uint32_t i = 0; i < image->level_count; i++) {
        if (i > 0)
            halve(texels, &image->levels[i - 1], &image->levels[i], holds_light ? &tables : NULL);
        wrap_border(texels, &image->levels[i]);
    }
}
