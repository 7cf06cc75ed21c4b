#include "lower/flatten.h"

#include <math.h>

enum { MAX_PROBES = 8 };

static const r3d_image *finer_image(const r3d_paint *paint) {
    return paint->mask && paint->mask->level_count > paint->image->level_count ? paint->mask
                                                                               : paint->image;
}

/* `level` is one of the finer image's. */
static void sample_paint(const r3d_paint *paint, uint32_t level, float u, float v, float rgba[4]) {
    const uint32_t left = finer_image(paint)->level_count - level;
    const r3d_image *images[2] = {paint->image, paint->mask};
    float texels[2][4] = {{0}, {1, 1, 1, 1}};
    for (uint32_t i = 0; i < 2 && images[i]; i++)
        r3d_image_sample(images[i],
                         images[i]->level_count > left ? images[i]->level_count - left : 0, u, v,
                         paint->clamp, texels[i]);
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = texels[0][c] * texels[1][3];
}

float r3d_texels_between(const r3d_paint *paint, const r3d_vertex *a, const r3d_vertex *b) {
    const r3d_image *image = finer_image(paint);
    const float u = (a->at[R3D_U] - b->at[R3D_U]) * (float)image->levels[0].width;
    const float v = (a->at[R3D_V] - b->at[R3D_V]) * (float)image->levels[0].height;
    return sqrtf(u * u + v * v);
}

/* The level whose texels are nearest to this many of level 0 across. */
static uint32_t level_for(const r3d_paint *paint, float texels) {
    const r3d_image *image = finer_image(paint);
    uint32_t level = 0;
    while (level + 1 < image->level_count && texels > 1.414f * (float)(1u << level))
        level++;
    return level;
}

float r3d_texture_contrast(const r3d_paint *paint, const r3d_vertex *a, const r3d_vertex *b,
                           float pixels) {
    const float texels = r3d_texels_between(paint, a, b);
    const float wanted = texels * 2 < pixels * 0.7f ? texels * 2 : pixels * 0.7f;
    const uint32_t gaps = wanted < MAX_PROBES - 1 ? (uint32_t)wanted + 1 : MAX_PROBES;
    const uint32_t level = level_for(paint, texels / pixels);
    float low[4] = {1, 1, 1, 1}, high[4] = {0}, contrast = 0;
    for (uint32_t i = 0; i <= gaps; i++) {
        /* The same from either end, so that both triangles on the edge get the same answer. */
        const float of_a = (float)i / (float)gaps, of_b = (float)(gaps - i) / (float)gaps;
        float rgba[4];
        sample_paint(paint, level, a->at[R3D_U] * of_a + b->at[R3D_U] * of_b,
                     a->at[R3D_V] * of_a + b->at[R3D_V] * of_b, rgba);
        for (uint32_t c = 0; c < 4; c++) {
            low[c] = rgba[c] < low[c] ? rgba[c] : low[c];
            high[c] = rgba[c] > high[c] ? rgba[c] : high[c];
        }
    }
    for (uint32_t c = 0; c < 4; c++)
        contrast = high[c] - low[c] > contrast ? high[c] - low[c] : contrast;
    return contrast;
}

static r3d_vertex centre_of(const r3d_vertex *corners, uint32_t count, bool perspective) {
    r3d_vertex centre = corners[0];
    for (uint32_t i = 1; i < count; i++)
        centre = r3d_vertex_between(&centre, &corners[i], 1.0 / (i + 1), perspective);
    return centre;
}

/* The level that the depth buffer's picture shows, or a coarser one for a large primitive. */
static uint32_t level_of(const r3d_paint *paint, const r3d_vertex *corners, uint32_t count) {
    float footprint = 0;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        const float dx = corners[i].at[R3D_X] - corners[last].at[R3D_X];
        const float dy = corners[i].at[R3D_Y] - corners[last].at[R3D_Y];
        const float pixels = sqrtf(dx * dx + dy * dy);
        const float across = r3d_texels_between(paint, &corners[i], &corners[last]) /
                             (pixels > 4 ? 4 : pixels + 0.001f);
        footprint = across > footprint ? across : footprint;
    }
    return level_for(paint, footprint);
}

static const r3d_paint *plain_paint(r3d_flattener *flattener, const r3d_paint *textured,
                                    uint32_t step) {
    if (flattener->textured != textured)
        *flattener = (r3d_flattener){flattener->pass, flattener->writer, textured, {0}};
    r3d_paint *paint =
        flattener->plain[step] ? NULL : r3d_cursor_alloc(flattener->writer->cursor, sizeof *paint);
    if (paint) {
        *paint = *textured;
        paint->image = paint->mask = NULL;
        paint->glow = (r3d_color){0, 0, 0};
        paint->opacity *= (float)step / R3D_OPACITY_STEPS;
        paint->alpha = textured->alpha == R3D_ALPHA_BLEND ? R3D_ALPHA_BLEND : R3D_ALPHA_OPAQUE;
        flattener->plain[step] = paint;
    }
    return flattener->plain[step];
}

/* Folds the texel and the glow into the centre's colour. Returns the paint to draw that with, or
 * NULL if there is nothing to draw. */
static const r3d_paint *bake(r3d_flattener *flattener, const r3d_paint *paint, uint32_t level,
                             r3d_vertex *centre) {
    float texel[4];
    sample_paint(paint, level, centre->at[R3D_U], centre->at[R3D_V], texel);
    uint32_t step = (uint32_t)(texel[3] * R3D_OPACITY_STEPS + 0.5f);
    if (paint->alpha != R3D_ALPHA_BLEND)
        step = texel[3] >= 0.5f ? R3D_OPACITY_STEPS : 0;
    if (!step)
        return NULL;
    for (uint32_t c = 0; c < 3; c++)
        centre->at[R3D_RED + c] =
            centre->at[R3D_RED + c] * texel[c] / texel[3] + centre->at[R3D_GLOW_RED + c];
    return plain_paint(flattener, paint, step);
}

void r3d_flatten(r3d_flattener *flattener, const r3d_batch *batch, r3d_vertex *corners) {
    const r3d_paint *paint = batch->paint;
    uint32_t attributes = batch->attributes;
    r3d_vertex centre = centre_of(corners, batch->kind, flattener->pass->perspective);
    if (r3d_needs_baking(flattener->pass, batch)) {
        paint = bake(flattener, paint, level_of(paint, corners, batch->kind), &centre);
        attributes = R3D_HAS_POSITION | R3D_HAS_COLOR;
    }
    if (!paint)
        return;
    for (uint32_t i = 0; i < batch->kind; i++)
        for (uint32_t attribute = R3D_RED; attribute <= R3D_GLOW_BLUE; attribute++)
            corners[i].at[attribute] = centre.at[attribute];
    r3d_writer_use(flattener->writer, paint, (r3d_primitive)batch->kind, attributes);
    r3d_writer_add(flattener->writer, corners, batch->kind);
}
