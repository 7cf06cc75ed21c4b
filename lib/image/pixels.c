#include "image/pixels.h"

#include <stdlib.h>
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

bool r3d_pixels_are_opaque(const r3d_pixels *pixels) { return has_only_alpha(pixels, 255); }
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

enum { SAMPLES = 4096 };

/* For `i` below both SAMPLES and the count of texels. */
static const uint8_t *sample(const r3d_pixels *pixels, uint32_t i) {
    const uint64_t count = r3d_pixels_count(pixels);
    /* Steps of the golden ratio fall in with no pattern of the image. */
    const size_t index = count <= SAMPLES ? i : (size_t)((i * 0x9E3779B9u) * count >> 32);
    return pixels->bytes + pixels->channels * index;
}

void r3d_pixels_average(const r3d_pixels *pixels, r3d_color *mean) {
    uint64_t sums[3] = {0}, total = 0;
    for (uint32_t i = 0; i < SAMPLES && i < r3d_pixels_count(pixels); i++) {
        const uint8_t *texel = sample(pixels, i);
        const uint32_t weight = pixels->channels == 4 ? 1 + 1024u * texel[3] : 1;
        for (uint32_t k = 0; k < 3; k++)
            sums[k] += (uint64_t)texel[k] * weight;
        total += weight;
    }
    const double scale = 1 / (255.0 * (double)total);
    *mean = (r3d_color){(float)((double)sums[0] * scale), (float)((double)sums[1] * scale),
                        (float)((double)sums[2] * scale)};
}

/* Normals have length 1 and mostly point out of the surface. An atlas may be black between them. */
r3d_relief r3d_pixels_relief(const r3d_pixels *pixels) {
    enum { GREY_SPREAD = 12, LEAST_SQUARE = 90 * 90, MOST_SQUARE = 165 * 165 };
    uint32_t counted = 0, greys = 0, normals = 0;
    for (uint32_t i = 0; i < SAMPLES && i < r3d_pixels_count(pixels); i++) {
        const uint8_t *texel = sample(pixels, i);
        const int x = texel[0] - 128, y = texel[1] - 128, z = texel[2] - 128;
        const int square = x * x + y * y + z * z;
        if (!(texel[0] | texel[1] | texel[2]))
            continue;
        counted++;
        greys += abs(x - y) <= GREY_SPREAD && abs(z - y) <= GREY_SPREAD;
        normals += z > abs(x) && z > abs(y) && square >= LEAST_SQUARE && square <= MOST_SQUARE;
    }
    return 10 * greys >= 9 * counted ? R3D_RELIEF_HEIGHTS
           : 2 * normals > counted   ? R3D_RELIEF_NORMALS
                                     : R3D_NO_RELIEF;
}

r3d_pixels r3d_pixels_slopes(r3d_heap *heap, const r3d_pixels *heights) {
    const size_t width = heights->width, height = heights->height, step = heights->channels;
    const float scale = (float)width / 128 / 255 / 2;
    r3d_pixels normals = {.width = heights->width,
                          .height = heights->height,
                          .channels = 3,
                          .least_size = heights->least_size};
    r3d_pixels_alloc(heap, &normals);
    uint8_t *next = normals.bytes;
    for (size_t y = 0; next && y < height; y++) {
        const uint8_t *above = heights->bytes + (y ? y - 1 : height - 1) * width * step,
                      *row = heights->bytes + y * width * step,
                      *below = heights->bytes + (y + 1 < height ? y + 1 : 0) * width * step;
        for (size_t x = 0; x < width; x++, next += 3) {
            const size_t left = x ? x - 1 : width - 1, right = x + 1 < width ? x + 1 : 0;
            const float across = (float)(row[left * step] - row[right * step]) * scale,
                        up = (float)(below[x * step] - above[x * step]) * scale;
            const float half = 127.5f / sqrtf(across * across + up * up + 1);
            next[0] = (uint8_t)(128 + across * half);
            next[1] = (uint8_t)(128 + up * half);
            next[2] = (uint8_t)(128 + half);
        }
    }
    return normals;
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
