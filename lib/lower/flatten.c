#include "lower/flatten.h"

#include "shade/shader.h"

enum { MAX_PROBES = 8 };

float r3d_texels_between(const r3d_paint *paint, const r3d_vertex *a, const r3d_vertex *b) {
    float most = 0;
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        const r3d_map *map = r3d_map_in(paint->material, slot);
        if (!map->texture)
            continue;
        const r3d_mip *size = r3d_texture_image(map->texture)->levels;
        const uint32_t u = r3d_uv_attribute(map->uv_set);
        const v_uv way = {.steps = {{a->at[u] - b->at[u]}, {a->at[u + 1] - b->at[u + 1]}}};
        const v_uv mapped = transform_uv(map, way);
        const float across = mapped.steps[0][0] * (float)size->width,
                    down = mapped.steps[1][0] * (float)size->height;
        most = vf_max(across * across + down * down, most);
    }
    return sqrtf(most);
}

/* Gives fragment i the mip levels of an edge that is taken to be so many pixels long. */
static void set_steps(r3d_fragments *rows, uint32_t i, const r3d_vertex *a, const r3d_vertex *b,
                      float pixels) {
    for (uint32_t set = 0; set < R3D_UV_SETS; set++) {
        for (uint32_t k = 0, u = r3d_uv_attribute(set); k < 2; k++) {
            rows->uv_steps[set][k][0][i] = (a->at[u + k] - b->at[u + k]) / pixels;
            rows->uv_steps[set][k][1][i] = 0;
        }
    }
}

float r3d_texture_contrast(const r3d_paint *paint, const r3d_vertex *a, const r3d_vertex *b,
                           float pixels) {
    const float wanted = vf_min(r3d_texels_between(paint, a, b) * 2, pixels * 0.7f);
    const uint32_t gaps = wanted < MAX_PROBES - 1 ? (uint32_t)wanted + 1 : MAX_PROBES;
    r3d_fragments rows;
    for (uint32_t i = 0; i <= gaps; i++) {
        /* The same from either end, so that both triangles on the edge get the same answer. */
        const float of_a = (float)i / (float)gaps, of_b = (float)(gaps - i) / (float)gaps;
        for (uint32_t left = R3D_HAS_UV | R3D_HAS_UV2; left; left &= left - 1) {
            const uint32_t k = r3d_lowest_bit(left);
            rows.at[k][i] = a->at[k] * of_a + b->at[k] * of_b;
        }
        set_steps(&rows, i, a, b, pixels);
    }
    R3D_KERNEL(r3d_sample_maps)(&rows, gaps + 1, paint->material);
    float contrast = 0;
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        for (uint32_t c = r3d_slots[slot].uses_color ? 0 : 3;
             c < 4 && r3d_map_in(paint->material, slot)->texture; c++) {
            float low = 1, high = 0;
            for (uint32_t i = 0; i <= gaps; i++) {
                low = vf_min(rows.texels[slot][c][i], low);
                high = vf_max(rows.texels[slot][c][i], high);
            }
            contrast = vf_max(high - low, contrast);
        }
    }
    return contrast;
}

static r3d_vertex center_of(const r3d_vertex *corners, uint32_t count, bool perspective) {
    r3d_vertex center = corners[0];
    for (uint32_t i = 1; i < count; i++)
        center = r3d_vertex_between(&center, &corners[i], 1.0 / (i + 1), perspective);
    return center;
}

/* At the level that the depth buffer's picture shows, or a coarser one for a large triangle. */
static void sample_center(r3d_fragments *rows, const r3d_paint *paint,
                          const r3d_vertex corners[3]) {
    float most = -1;
    for (uint32_t i = 0, last = 2; i < 3; last = i++) {
        const float pixels = vf_min(r3d_screen_distance(&corners[i], &corners[last]) + 0.001f, 4);
        const float footprint = r3d_texels_between(paint, &corners[i], &corners[last]) / pixels;
        if (!(footprint <= most))
            set_steps(rows, 0, &corners[i], &corners[last], pixels);
        most = vf_max(footprint, most);
    }
    R3D_KERNEL(r3d_sample_maps)(rows, 1, paint->material);
}

/* The paint with this much of its opacity, and with no maps if they are baked. */
static const r3d_paint *stand_in(r3d_flattener *flattener, const r3d_paint *original, bool baked,
                                 uint32_t step) {
    if (flattener->original != original)
        *flattener = (r3d_flattener){flattener->pass, flattener->writer, original, {0}};
    r3d_paint *paint =
        flattener->plain[step] ? NULL : r3d_cursor_alloc(flattener->writer->cursor, sizeof *paint);
    if (!paint)
        return flattener->plain[step];
    *paint = *original;
    paint->opacity *= (float)step / R3D_OPACITY_STEPS;
    if (baked) {
        paint->image = NULL;
        paint->material = &r3d_empty_material;
        paint->glow = (r3d_color){0, 0, 0};
        paint->alpha = original->alpha == R3D_ALPHA_BLEND ? R3D_ALPHA_BLEND : R3D_ALPHA_OPAQUE;
    }
    return flattener->plain[step] = paint;
}

void r3d_flatten(r3d_flattener *flattener, const r3d_batch *batch, r3d_vertex *corners) {
    const r3d_paint *paint = batch->paint;
    const bool bakes = r3d_needs_baking(flattener->pass, batch);
    uint32_t attributes = batch->attributes & ~(uint32_t)R3D_HAS_OPACITY;
    r3d_vertex center = center_of(corners, batch->kind, flattener->pass->view->perspective);
    float alpha = vf_clamp(center.at[R3D_OPACITY], 0, 1);
    if (bakes) {
        r3d_fragments rows;
        for (uint32_t left = batch->attributes; left; left &= left - 1)
            rows.at[r3d_lowest_bit(left)][0] = center.at[r3d_lowest_bit(left)];
        sample_center(&rows, paint, corners);
        const v_rgba shaded = fragment_color(&rows, 0, paint, batch->attributes);
        vf3_store(&center.at[R3D_RED], 1, shaded.color);
        alpha = shaded.alpha;
        attributes = R3D_HAS_POSITION | R3D_HAS_COLOR;
    }
    const uint32_t step = (uint32_t)(alpha * R3D_OPACITY_STEPS + 0.5f);
    if (bakes || batch->attributes & R3D_HAS_OPACITY)
        paint = step ? stand_in(flattener, paint, bakes, step) : NULL;
    if (!paint)
        return;
    for (uint32_t i = 0; i < batch->kind; i++)
        for (uint32_t attribute = R3D_RED; attribute <= R3D_GLOW_BLUE; attribute++)
            corners[i].at[attribute] = center.at[attribute];
    r3d_writer_use(flattener->writer, paint, (r3d_primitive)batch->kind, attributes);
    r3d_writer_add(flattener->writer, corners, batch->kind);
}
