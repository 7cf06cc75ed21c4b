/* Kernel. */
#include "shade/shader.h"

#include "shade/light.h"

/* Rows of a UV set, and of its steps as in v_uv. */
typedef struct uv_rows {
    const float *at, *steps;
} uv_rows;

INLINE v_uv load_uv(uv_rows rows, size_t i) {
    v_uv uv;
    for (size_t k = 0; k < 2; k++) {
        uv.at[k] = vf_load(rows.at + k * R3D_ROW + i);
        for (size_t axis = 0; axis < 2; axis++)
            uv.steps[k][axis] = vf_load(rows.steps + (2 * k + axis) * R3D_ROW + i);
    }
    return uv;
}

static uv_rows transform_rows(uv_rows from, size_t count, const r3d_map *map,
                              float to[6][R3D_ROW]) {
    for (size_t i = 0; i < count; i += LANES) {
        const v_uv uv = transform_uv(map, load_uv(from, i));
        for (size_t k = 0; k < 2; k++) {
            vf_store(to[k] + i, uv.at[k]);
            for (size_t axis = 0; axis < 2; axis++)
                vf_store(to[2 + 2 * k + axis] + i, uv.steps[k][axis]);
        }
    }
    return (uv_rows){to[0], to[2]};
}

/* Returns whether all have one level. */
INLINE bool find_levels(const v_sampler *sampler, uv_rows rows, size_t count, uint32_t *levels) {
    ASSUME(count > 0);
    vi any = vi_set(0), all = vi_set(-1);
    for (size_t i = 0; i < count; i += LANES) {
        const v_uv uv = load_uv(rows, i);
        const vi level = mip_level(sampler, &uv);
        vi_store(levels + i, level);
        any = vi_or(any, level);
        all = vi_and(all, level);
    }
    return !vm_bits(vi_lt(vi_set(0), vi_sub(vi_or(any, vi_set((int32_t)*levels)),
                                            vi_and(all, vi_set((int32_t)*levels)))));
}

INLINE void locate_rows(v_taps *taps, const r3d_image *image, const r3d_wrap wrap[2], uv_rows rows,
                        size_t count, const uint32_t *levels, bool has_one_level) {
    const v_mip first = mip_at(image, *levels);
    for (size_t i = 0; i < count; i += LANES) {
        const v_mip mip = has_one_level ? first : mip_of(image, levels + i);
        locate_texels(taps++, &mip, wrap, load_uv(rows, i).at);
    }
}

INLINE void filter_rows(const v_taps *taps, const uint32_t *texels, size_t count, float *out,
                        bool has_alpha) {
    for (size_t i = 0; i < count; i += LANES) {
        const v_rgba texel = filter_texels(taps++, texels);
        vf3_store(out + i, R3D_ROW, texel.color);
        if (has_alpha)
            vf_store(out + 3 * (size_t)R3D_ROW + i, texel.alpha);
    }
}

static void sample_map(r3d_fragments *rows, uint32_t count, const r3d_map *map, uint32_t slot) {
    static const r3d_map identity = {.uv_scale = {1, 1}};
    static const r3d_wrap repeats[2] = {R3D_WRAP_REPEAT, R3D_WRAP_REPEAT};
    const r3d_image *image = r3d_texture_image(map->texture);
    const v_sampler sampler = sampler_of(image, map->wrap[0], map->wrap[1]);
    _Alignas(64) float transformed[6][R3D_ROW];
    uv_rows uvs = {rows->at[r3d_uv_attribute(map->uv_set)], rows->uv_steps[map->uv_set][0][0]};
    if (!r3d_same_transform(map, &identity))
        uvs = transform_rows(uvs, count, map, transformed);
    _Alignas(64) uint32_t levels[R3D_ROW];
    const bool has_one_level = find_levels(&sampler, uvs, count, levels);
    v_taps taps[R3D_ROW / LANES];
    if (LANES > 4 && has_one_level && map->wrap[0] == R3D_WRAP_REPEAT &&
        map->wrap[1] == R3D_WRAP_REPEAT)
        locate_rows(taps, image, repeats, uvs, count, levels, true);
    else
        locate_rows(taps, image, sampler.wrap, uvs, count, levels, has_one_level);
    const uint32_t *texels = image->texels;
    rows->has_alpha[slot] = image->alpha != R3D_ALPHA_OPAQUE;
    filter_rows(taps, texels, count, rows->texels[slot][0], rows->has_alpha[slot]);
}

void R3D_KERNEL(r3d_sample_maps)(r3d_fragments *rows, uint32_t count,
                                 const r3d_material *material) {
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        rows->has_alpha[slot] = false;
        if (r3d_map_in(material, slot)->texture)
            sample_map(rows, count, r3d_map_in(material, slot), slot);
    }
}

/* The paint is a copy, which storing the colours cannot change. */
INLINE void pack_rows(const r3d_fragments *restrict rows, size_t count, r3d_paint paint,
                      uint32_t attributes, uint32_t *restrict colors) {
    for (size_t i = 0; i < count; i += LANES)
        vi_store(colors + i,
                 pack_color(fragment_color(rows, i, &paint, attributes), paint.opacity));
}

void R3D_KERNEL(r3d_shade)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                           const r3d_paint *paint, uint32_t attributes, uint32_t *colors) {
    if (attributes & R3D_HAS_UV)
        R3D_KERNEL(r3d_sample_maps)(rows, count, paint->material);
    if (attributes & R3D_HAS_NORMAL)
        R3D_KERNEL(r3d_illuminate)(rows, count, view, paint->material);
    r3d_paint opaque = *paint;
    opaque.alpha = R3D_ALPHA_OPAQUE;
    const uint32_t own = LANES > 4 ? attributes & ~(uint32_t)R3D_HAS_POSITION : 0;
    /* The usual kinds, with their constants folded in. */
    if (own == R3D_HAS_COLOR)
        pack_rows(rows, count, opaque, R3D_HAS_COLOR, colors);
    else if (own == R3D_HAS_NORMAL)
        pack_rows(rows, count, opaque, R3D_HAS_NORMAL, colors);
    else if (own == (R3D_HAS_UV | R3D_HAS_NORMAL) && paint->alpha == R3D_ALPHA_OPAQUE)
        pack_rows(rows, count, opaque, R3D_HAS_UV | R3D_HAS_NORMAL, colors);
    else if (own == (R3D_HAS_UV | R3D_HAS_NORMAL))
        pack_rows(rows, count, *paint, R3D_HAS_UV | R3D_HAS_NORMAL, colors);
    else
        pack_rows(rows, count, *paint, attributes, colors);
}
