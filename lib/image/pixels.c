#include "image/pixels.h"

#include <string.h>

bool r3d_pixels_alloc(r3d_heap *heap, r3d_pixels *pixels) {
    pixels->bytes = r3d_heap_alloc(heap, pixels->height, (size_t)pixels->width * pixels->channels);
    return pixels->bytes != NULL;
}

void r3d_pixels_free(r3d_heap *heap, r3d_pixels *pixels) {
    r3d_heap_free(heap, pixels->bytes);
    pixels->bytes = NULL;
}

static bool has_only_alpha(const r3d_pixels *pixels, uint8_t alpha) {
    if (pixels->channels == 3)
        return alpha == 255;
    for (size_t i = 0; i < r3d_pixels_count(pixels); i++)
        if (pixels->bytes[4 * i + 3] != alpha)
            return false;
    return true;
}

bool r3d_pixels_are_clear(const r3d_pixels *pixels) { return has_only_alpha(pixels, 0); }

bool r3d_pixels_are_blank(const r3d_pixels *pixels) {
    const uint8_t level = pixels->bytes[0] ? 255 : 0, blank[3] = {level, level, level};
    for (size_t i = 0; i < r3d_pixels_count(pixels); i++)
        if (memcmp(pixels->bytes + pixels->channels * i, blank, sizeof blank) != 0)
            return false;
    return true;
}

void r3d_pixels_make_opaque(r3d_pixels *pixels) {
    for (size_t i = 0; pixels->channels == 4 && i < r3d_pixels_count(pixels); i++)
        pixels->bytes[4 * i + 3] = 255;
}

void r3d_pixels_average(const r3d_pixels *pixels, r3d_color *mean, r3d_color *median) {
    enum { SAMPLES = 4096 };
    const uint64_t count = r3d_pixels_count(pixels);
    uint32_t histograms[3][256] = {{0}}, total = 0;
    for (uint32_t i = 0; i < SAMPLES && i < count; i++) {
        /* Steps of the golden ratio fall in with no pattern of the image. */
        const size_t index = count <= SAMPLES ? i : (size_t)((i * 0x9E3779B9u) * count >> 32);
        const uint8_t *texel = pixels->bytes + pixels->channels * index;
        const uint32_t weight = pixels->channels == 4 ? 1 + 1024u * texel[3] : 1;
        for (uint32_t k = 0; k < 3; k++)
            histograms[k][texel[k]] += weight;
        total += weight;
    }
    float means[3], medians[3] = {0};
    for (uint32_t k = 0; k < 3; k++) {
        uint64_t sum = 0, below = 0;
        for (uint32_t level = 0; level < 256; below += histograms[k][level++]) {
            sum += (uint64_t)level * histograms[k][level];
            medians[k] = 2 * below < total ? (float)level / 255 : medians[k];
        }
        means[k] = (float)((double)sum / 255 / total);
    }
    *mean = (r3d_color){means[0], means[1], means[2]};
    *median = (r3d_color){medians[0], medians[1], medians[2]};
}

static void fetch(uint8_t texel[4], const r3d_pixels *from, const r3d_pixels *size, uint64_t x,
                  uint64_t y) {
    const uint64_t column = from->width == size->width ? x : x * from->width / size->width;
    const uint64_t row = from->height == size->height ? y : y * from->height / size->height;
    const uint8_t *bytes = from->bytes + from->channels * (size_t)(row * from->width + column);
    memcpy(texel, bytes, 3);
    texel[3] = from->channels == 4 ? bytes[3] : 255;
}

static uint32_t mask_value(const uint8_t *texel, char channel) {
    if (channel == 'l')
        return (77u * texel[0] + 150u * texel[1] + 29u * texel[2] + 128) >> 8;
    return texel[channel == 'r' ? 0 : channel == 'g' ? 1 : channel == 'b' ? 2 : 3];
}

r3d_pixels r3d_pixels_masked(r3d_heap *heap, const r3d_pixels *color, const r3d_pixels *mask,
                             char channel) {
    r3d_pixels merged = r3d_pixels_count(color) >= r3d_pixels_count(mask) ? *color : *mask;
    if (!channel)
        channel = has_only_alpha(mask, 255) ? 'l' : 'm';
    merged.channels = 4;
    r3d_pixels_alloc(heap, &merged);
    uint8_t *next = merged.bytes, masking[4];
    for (size_t y = 0; next && y < merged.height; y++)
        for (size_t x = 0; x < merged.width; x++, next += 4) {
            fetch(next, color, &merged, x, y);
            fetch(masking, mask, &merged, x, y);
            next[3] = (uint8_t)((next[3] * mask_value(masking, channel) + 127) / 255);
        }
    return merged;
}
