#include "load/3mf/layers.h"

#include "image/sampler.h"
#include "image/srgb.h"

enum { ROWS_PER_JOB = 16 };

/* The values are display values, and not premultiplied. They are blended as light. */
static r3d_color blend(const r3d_3mf_layers *layers, const v_rgba *values) {
    const uint32_t first = layers->has_material && layers->count > 1;
    vf3 sum = decode_srgb(values[first].color);
    float alpha = first && !layers->items[first].multiplies ? values[first].alpha : 1;
    for (uint32_t i = first + 1; i < layers->count; i++) {
        const vf3 color = decode_srgb(values[i].color);
        const bool multiplies = layers->items[i].multiplies;
        sum = multiplies ? vf3_mul(sum, color) : vf3_mix(sum, color, values[i].alpha);
        alpha = multiplies ? alpha * values[i].alpha : vf_mix(alpha, 1, values[i].alpha);
    }
    if (first)
        sum = vf3_mix(decode_srgb(values[0].color), sum, alpha);
    sum = vf3_clamp(encode_srgb(vf3_clamp(sum, 0, 1)), 0, 1);
    return (r3d_color){sum.x, sum.y, sum.z};
}

r3d_color r3d_3mf_corner_color(const r3d_3mf_layers *layers, uint32_t corner) {
    v_rgba values[R3D_3MF_MOST_LAYERS + 1] = {0};
    for (uint32_t i = 0; i < layers->count; i++) {
        const float *own = layers->items[i].corners[corner];
        values[i] = (v_rgba){{own[0], own[1], own[2]}, own[3]};
    }
    return layers->count > 1 ? blend(layers, values)
                             : (r3d_color){values->color.x, values->color.y, values->color.z};
}

static float texels_along(const r3d_3mf_layer *layer, const r3d_image *image, uint32_t axis) {
    const float *from = layer->corners[0], *to = layer->corners[1 + axis];
    const float u = (to[0] - from[0]) * (float)image->levels[0].width,
                v = (to[1] - from[1]) * (float)image->levels[0].height;
    return sqrtf(u * u + v * v);
}

float r3d_3mf_bake_length(const r3d_3mf_bake *bake, uint32_t axis) {
    float length = 0;
    for (uint32_t i = 0; i < bake->layers->count; i++)
        if (bake->images[i])
            length = fmaxf(length, texels_along(&bake->layers->items[i], bake->images[i], axis));
    return length;
}

/* One layer, along a row of pixels. */
typedef struct layer_row {
    float start[4], step[4];
    const r3d_3mf_texture *texture;
    v_sampler sampler;
    uint32_t level;
} layer_row;

static layer_row row_of(const r3d_3mf_bake *bake, uint32_t index, uint32_t y) {
    const r3d_3mf_layer *layer = &bake->layers->items[index];
    const float width = (float)bake->pixels.width, height = (float)bake->pixels.height;
    layer_row row = {.texture = NULL};
    v_uv uv;
    for (uint32_t k = 0; k < 4; k++) {
        const float rise = (layer->corners[2][k] - layer->corners[0][k]) / height;
        row.step[k] = (layer->corners[1][k] - layer->corners[0][k]) / width;
        row.start[k] = layer->corners[0][k] + rise * (height - (float)y - 0.5f) + row.step[k] / 2;
        if (k < 2) {
            uv.steps[k][0] = row.step[k];
            uv.steps[k][1] = rise;
        }
    }
    if (bake->images[index]) {
        row.texture = &bake->textures[layer->texture];
        row.sampler = sampler_of(bake->images[index], row.texture->wrap[0], row.texture->wrap[1]);
        row.level = mip_level(&row.sampler, &uv);
    }
    return row;
}

/* An image that could not be read changes nothing, or as the first layer is grey. */
static v_rgba value_at(const r3d_3mf_layer *layer, const layer_row *row, float x) {
    float at[4];
    for (uint32_t k = 0; k < 4; k++)
        at[k] = row->start[k] + row->step[k] * x;
    if (layer->texture == R3D_NONE)
        return (v_rgba){vf3_clamp(vf3_set(at[0], at[1], at[2]), 0, 1), vf_clamp(at[3], 0, 1)};
    const r3d_3mf_texture *texture = row->texture;
    bool is_absent = !texture;
    for (uint32_t k = 0; texture && k < 2; k++)
        is_absent |= texture->ends[k] && !(at[k] >= 0 && at[k] <= 1);
    if (is_absent)
        return (v_rgba){vf3_all(layer->multiplies ? 1 : 0.8f), layer->multiplies ? 1 : 0};
    const v_rgba texel =
        sample_level(&row->sampler, row->level, (vf[]){at[0], 1 - at[1]}, texture->nearest);
    return (v_rgba){vf3_clamp(vf3_scale(texel.color, 1 / vf_max(texel.alpha, 1e-6f)), 0, 1),
                    texel.alpha};
}

static void bake_rows(void *context, r3d_slice slice) {
    const r3d_3mf_bake *bake = context;
    const r3d_3mf_layers *layers = bake->layers;
    layer_row rows[R3D_3MF_MOST_LAYERS + 1];
    v_rgba values[R3D_3MF_MOST_LAYERS + 1] = {0};
    uint8_t *to = bake->pixels.bytes + 3 * (size_t)slice.first * bake->pixels.width;
    for (uint32_t y = slice.first; y < slice.end; y++) {
        for (uint32_t i = 0; i < layers->count; i++)
            rows[i] = row_of(bake, i, y);
        for (uint32_t x = 0; x < bake->pixels.width; x++) {
            for (uint32_t i = 0; i < layers->count; i++)
                values[i] = value_at(&layers->items[i], &rows[i], (float)x);
            const uint32_t color = r3d_pack_color(blend(layers, values));
            for (uint32_t k = 3; k-- > 0;)
                *to++ = (uint8_t)(color >> 8 * k);
        }
    }
}

bool r3d_3mf_bake_pixels(r3d_task *task, r3d_3mf_bake *bake) {
    return r3d_task_run(task, bake->pixels.height, ROWS_PER_JOB, bake_rows, bake, 0);
}
