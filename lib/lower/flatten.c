#include "lower/flatten.h"

#include "shade/maps.h"
#include "shade/shader.h"

enum { MAX_PROBES = 9 };

float r3d_texels_between(const r3d_paint *paint, const r3d_vertex *a, const r3d_vertex *b) {
    float most = 0;
    for (uint32_t slot = 0; slot < R3D_UNLIT_SLOTS; slot++) {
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

/* Samples the paint's maps at `count` even steps from one vertex to another, at the mip levels of
 * an edge from a to b that is so many pixels long. */
static void sample_along(r3d_fragments *rows, const r3d_pass *pass, const r3d_batch *batch,
                         const r3d_vertex *from, const r3d_vertex *to, uint32_t count,
                         const r3d_vertex *a, const r3d_vertex *b, float pixels) {
    static r3d_sample_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_sample_maps);
    /* The same from either end, so that both triangles on an edge get the same answer. */
    float of_from[MAX_LANES], of_to[MAX_LANES];
    const float per_gap = count > 1 ? 1 / (float)(count - 1) : 1;
    for (int32_t i = 0; i < MAX_LANES; i++) {
        of_to[i] = (float)i * per_gap;
        of_from[i] = (float)((int32_t)(count > 1 ? count - 1 : 1) - i) * per_gap;
    }
    for (uint32_t set = 0; set < R3D_UV_SETS && batch->attributes & r3d_uv_bits(set); set++) {
        for (uint32_t k = 0; k < 2; k++) {
            const uint32_t row = r3d_uv_attribute(set) + k;
            const float start = from->at[row], end = to->at[row],
                        step = (a->at[row] - b->at[row]) / pixels;
            for (uint32_t i = 0; i < MAX_LANES; i++) {
                rows->at[row][i] = start * of_from[i] + end * of_to[i];
                rows->uv_steps[set][k][0][i] = step;
                rows->uv_steps[set][k][1][i] = 0;
            }
        }
    }
    kernels[pass->simd](rows, count, batch->paint->material);
}

float r3d_texture_contrast(const r3d_pass *pass, const r3d_batch *batch, const r3d_vertex *a,
                           const r3d_vertex *b, float pixels) {
    const float wanted = vf_min(r3d_texels_between(batch->paint, a, b) * 2, pixels * 0.7f);
    const uint32_t count = wanted < MAX_PROBES - 2 ? (uint32_t)wanted + 2 : MAX_PROBES;
    r3d_fragments rows;
    sample_along(&rows, pass, batch, a, b, count, a, b, pixels);
    float contrast = 0;
    for (uint32_t slot = 0; slot < R3D_UNLIT_SLOTS; slot++) {
        const r3d_slot_info *info = &r3d_slots[slot];
        const uint32_t end = info->covers ? R3D_ALPHA_CHANNEL + 1 : info->channel_count;
        for (uint32_t c = info->first_channel; rows.texels_of[slot] && c < end; c++) {
            float low = 1, high = 0;
            for (uint32_t i = 0; i < count; i++) {
                low = vf_min(texel_channel(&rows, slot, c, i), low);
                high = vf_max(texel_channel(&rows, slot, c, i), high);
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
static void sample_center(r3d_fragments *rows, const r3d_pass *pass, const r3d_batch *batch,
                          const r3d_vertex corners[3], const r3d_vertex *center) {
    float pixels[3], footprints[3];
    uint32_t most = 0;
    for (uint32_t i = 0; i < 3; i++) {
        pixels[i] = vf_min(r3d_screen_distance(&corners[i], &corners[(i + 1) % 3]) + 0.001f, 4);
        footprints[i] =
            r3d_texels_between(batch->paint, &corners[i], &corners[(i + 1) % 3]) / pixels[i];
        most = footprints[i] > footprints[most] ? i : most;
    }
    sample_along(rows, pass, batch, center, center, 1, &corners[most], &corners[(most + 1) % 3],
                 pixels[most]);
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
    }
    if (!paint->image && paint->alpha == R3D_ALPHA_CUTOUT)
        paint->alpha = R3D_ALPHA_OPAQUE;
    return flattener->plain[step] = paint;
}

void r3d_flatten(r3d_flattener *flattener, const r3d_batch *batch, r3d_vertex *corners) {
    const r3d_paint *paint = batch->paint;
    const bool bakes = r3d_needs_baking(flattener->pass, batch);
    uint32_t attributes = batch->attributes & ~(uint32_t)R3D_HAS_OPACITY;
    r3d_vertex center = center_of(corners, batch->kind, flattener->pass->view->perspective);
    float alpha = cut_off(vf_clamp(center.at[R3D_OPACITY], 0, 1), paint->material);
    if (bakes) {
        r3d_fragments rows;
        for (uint32_t left = batch->attributes; left; left &= left - 1)
            rows.at[r3d_lowest_bit(left)][0] = center.at[r3d_lowest_bit(left)];
        sample_center(&rows, flattener->pass, batch, corners, &center);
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
