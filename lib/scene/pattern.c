/* Grey, seamless textures that a material's colour tints. They use only arithmetic and square
 * roots, so that they are the same bytes on every system. */
#include "r3d/pattern.h"

#include "base/heap.h"
#include "r3d/backend.h"

#include <math.h>

#define CELLS R3D_PATTERN_CELLS
#define SIZE (16 * CELLS) /* texels */

struct r3d_pattern {
    r3d_heap heap;
    r3d_pattern_kind kind;
    r3d_texture *texture;
    float mean;
};

/* From 0 to 1, for a cell of a grid that wraps after `period` cells. */
static float cell_random(int32_t x, int32_t y, int32_t period, uint32_t salt) {
    uint32_t h = (uint32_t)((x + period) % period) * 0x9e3779b1u ^
                 (uint32_t)((y + period) % period) * 0x85ebca77u ^ salt * 0xc2b2ae3du;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 12) * 0x297a2d39u;
    return (float)(h >> 8) / (1 << 24);
}

static float mix(float a, float b, float t) { return a + (b - a) * t; }
static float smoothstep(float t) { return t >= 1 ? 1 : t * t * (3 - 2 * t); }

/* Smooth, from -0.5 to 0.5, with `period` bumps across the tile. x and y are in cells. */
static float noise(float x, float y, int32_t period, uint32_t salt) {
    const float u = x * (float)period / CELLS, v = y * (float)period / CELLS;
    const int32_t i = (int32_t)u, j = (int32_t)v;
    const float s = smoothstep(u - (float)i), t = smoothstep(v - (float)j);
    return mix(mix(cell_random(i, j, period, salt), cell_random(i + 1, j, period, salt), s),
               mix(cell_random(i, j + 1, period, salt), cell_random(i + 1, j + 1, period, salt), s),
               t) -
           0.5f;
}

/* Every crossing is symmetric, and lines up with the mip levels. So the weave averages to a flat
 * tone before it is fine enough to beat against the pixels. */
static float cloth(float x, float y) {
    const int32_t i = (int32_t)x, j = (int32_t)y;
    const bool warp = (i + j) % 2 == 0; /* the thread on top runs down the tile */
    const float u = 2 * (x - (float)i) - 1, v = 2 * (y - (float)j) - 1;
    const float across = warp ? u : v, along = warp ? v : u;
    const float over = (1 - across * across) * (1 - 0.3f * along * along);
    const float under = (1 - along * along) * 0.7f * across * across;
    const float yarn = cell_random(warp ? i : j, warp, CELLS, 1) + cell_random(i, j, CELLS, 2) - 1;
    return 0.5f + 0.44f * fmaxf(over, under) + 0.035f * yarn + 0.06f * noise(x, y, 6 * CELLS, 3);
}

/* Grains are the cells round scattered points, with creases where two points are equally near. */
static float leather(float x, float y) {
    const float u = x + 0.45f * noise(x, y, 20, 4), v = y + 0.45f * noise(x, y, 20, 5);
    float nearest = 9, second = 9, slope = 0;
    for (int32_t k = 0; k < 9; k++) {
        const int32_t i = (int32_t)floorf(u) + k % 3 - 1, j = (int32_t)floorf(v) + k / 3 - 1;
        const float dx = (float)i + 0.1f + 0.8f * cell_random(i, j, CELLS, 6) - u;
        const float dy = (float)j + 0.1f + 0.8f * cell_random(i, j, CELLS, 7) - v;
        const float distance = sqrtf(dx * dx + dy * dy);
        second = fminf(second, fmaxf(nearest, distance));
        if (distance < nearest) {
            nearest = distance;
            slope = dx + dy;
        }
    }
    const float height = smoothstep((second - nearest) * 6);
    return 0.78f + (0.155f + 0.02f * slope) * height + 0.03f * noise(x, y, 5 * CELLS, 8);
}

static void paint(r3d_pattern *pattern, uint8_t *pixels) {
    uint32_t sum = 0;
    for (uint32_t row = 0; row < SIZE; row++) {
        for (uint32_t column = 0; column < SIZE; column++, pixels += 4) {
            const float x = ((float)column + 0.5f) * CELLS / SIZE;
            const float y = ((float)row + 0.5f) * CELLS / SIZE;
            const float tone = pattern->kind == R3D_PATTERN_CLOTH ? cloth(x, y) : leather(x, y);
            pixels[0] = pixels[1] = pixels[2] = r3d_color_byte(tone);
            pixels[3] = 255;
            sum += pixels[0];
        }
    }
    pattern->mean = (float)sum / (255.0f * SIZE * SIZE);
}

r3d_pattern *r3d_pattern_create(r3d_pattern_kind kind, const r3d_allocator *allocator,
                                r3d_error *error) {
    if ((uint32_t)kind > R3D_PATTERN_LEATHER) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "the pattern is of an unknown kind");
        return NULL;
    }
    r3d_pattern made = {.heap = {.allocator = allocator ? *allocator : (r3d_allocator){0}},
                        .kind = kind};
    r3d_pattern *pattern = r3d_heap_alloc(&made.heap, 1, sizeof *pattern);
    uint8_t *pixels = r3d_heap_alloc(&made.heap, (size_t)SIZE * SIZE, 4);
    if (pattern && pixels) {
        paint(&made, pixels);
        const r3d_texture_desc desc = {
            .width = SIZE, .height = SIZE, .pixels = pixels, .allocator = made.heap.allocator};
        made.texture = r3d_texture_create(&desc, error);
    } else {
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory while making a pattern");
    }
    r3d_heap_free(&made.heap, pixels);
    if (!pattern || !made.texture) {
        r3d_heap_free(&made.heap, pattern);
        return NULL;
    }
    *pattern = made;
    return pattern;
}

void r3d_pattern_destroy(r3d_pattern *pattern) {
    if (!pattern)
        return;
    r3d_texture_destroy(pattern->texture);
    r3d_heap heap = pattern->heap;
    r3d_heap_free(&heap, pattern);
}

r3d_material r3d_pattern_material(const r3d_pattern *pattern, r3d_color color, float tile_size) {
    r3d_material material = r3d_material_default();
    material.diffuse = color;
    if (!pattern)
        return material;
    const bool woven = pattern->kind == R3D_PATTERN_CLOTH;
    const float mean = pattern->mean, sheen = woven ? 0.03f : 0.28f;
    material.name = woven ? "cloth" : "leather";
    material.diffuse = (r3d_color){color.r / mean, color.g / mean, color.b / mean};
    material.specular = (r3d_color){sheen, sheen, sheen};
    material.shininess = woven ? 4 : 36;
    material.texture = pattern->texture;
    material.tile_size = tile_size;
    return material;
}
