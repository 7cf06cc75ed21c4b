/* Kernel. */
#include "shade/maps.h"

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

static void locate_map(v_taps *taps, const r3d_fragments *rows, uint32_t count,
                       const r3d_map *map) {
    static const r3d_map identity = {.uv_scale = {1, 1}};
    static const r3d_wrap repeats[2] = {R3D_WRAP_REPEAT, R3D_WRAP_REPEAT};
    const r3d_image *image = r3d_texture_image(map->texture);
    const v_sampler sampler = sampler_of_map(image, map);
    _Alignas(64) float transformed[6][R3D_ROW];
    uv_rows uvs = uvs_of(rows, map);
    if (!r3d_same_transform(map, &identity))
        uvs = transform_rows(uvs, count, map, transformed);
    _Alignas(64) uint32_t levels[R3D_ROW];
    const bool has_one_level = find_levels(&sampler, uvs, count, levels);
    if (LANES > 4 && has_one_level && map->wrap[0] == R3D_WRAP_REPEAT &&
        map->wrap[1] == R3D_WRAP_REPEAT)
        locate_rows(taps, image, repeats, uvs, count, levels, true);
    else
        locate_rows(taps, image, sampler.wrap, uvs, count, levels, has_one_level);
    for (size_t i = 0; map->crisp && i < count; i += LANES) {
        const v_uv uv = load_uv(uvs, i);
        crispen_taps(taps + i / LANES, vf_lt(vf_set(1), footprint_of(&sampler, &uv)));
    }
    for (size_t i = 0; map->nearest && i < count; i += LANES)
        sharpen_taps(taps++, vi_eq(vi_load(levels + i), vi_set(0)));
}

typedef enum filter_kind { AS_VALUES, AS_SOLID_LIGHT, AS_LIGHT } filter_kind;

INLINE void filter_rows(const v_taps *taps, const uint32_t *texels, size_t count, filter_kind kind,
                        uint32_t *out) {
    for (size_t i = 0; i < count; i += LANES) {
        vi halves[2];
        if (kind == AS_VALUES)
            filter_texels(taps++, texels, halves);
        else
            filter_light(taps++, texels, kind == AS_SOLID_LIGHT, halves);
        vi_store(out + i, halves[0]);
        vi_store(out + R3D_ROW + i, halves[1]);
    }
}

static bool have_same_taps(const r3d_map *a, const r3d_map *b) {
    const r3d_mip *a_size = r3d_texture_image(a->texture)->levels,
                  *b_size = r3d_texture_image(b->texture)->levels;
    return a_size->width == b_size->width && a_size->height == b_size->height &&
           a->uv_set == b->uv_set && a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1] &&
           a->nearest == b->nearest && a->crisp == b->crisp && a->no_mips == b->no_mips &&
           r3d_same_transform(a, b);
}

void R3D_KERNEL(r3d_sample_maps)(r3d_fragments *rows, uint32_t count,
                                 const r3d_material *material) {
    v_taps taps[R3D_ROW / LANES];
    const r3d_map *last = NULL;
    uint32_t *out = NULL;
    for (uint32_t slot = 0, end = r3d_slot_count(material); slot < end; slot++) {
        const r3d_map *map = r3d_map_in(material, slot);
        rows->texels_of[slot] = NULL;
        if (!map->texture)
            continue;
        const bool is_located = last && have_same_taps(last, map);
        if (!is_located)
            locate_map(taps, rows, count, map);
        const r3d_image *image = r3d_texture_image(map->texture);
        if (!is_located || map->texture != last->texture) {
            out = rows->texels[slot][0];
            if (!r3d_is_physical(material) || !r3d_holds_light(slot))
                filter_rows(taps, image->texels, count, AS_VALUES, out);
            else if (image->alpha == R3D_ALPHA_OPAQUE)
                filter_rows(taps, image->texels, count, AS_SOLID_LIGHT, out);
            else
                filter_rows(taps, image->texels, count, AS_LIGHT, out);
        }
        rows->texels_of[slot] = out;
        last = map;
    }
    rows->has_alpha = material->texture && material->alpha_mode != R3D_ALPHA_MODE_OPAQUE &&
                      r3d_texture_image(material->texture)->alpha != R3D_ALPHA_OPAQUE;
}
