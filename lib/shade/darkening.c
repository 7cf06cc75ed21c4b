/* Kernel. */
#include "shade/darkening.h"

#include "shade/shadows.h"

/* In pixels of depth: texels this far from a fragment count for little, and much farther ones are
 * on another surface. With none nearer, it is too thin or too clear for the map, and is open. */
#define NEAR_GAP 2.0f
#define FAR_GAP 24.0f

typedef struct occlusion_taps {
    uint32_t upper[LANES];
    vf across, down, depth, per_gap;
} occlusion_taps;

/* A joint bilateral filter of the four texels round each fragment. */
static void find_occlusion(r3d_fragments *rows, size_t count, const r3d_occlusion_map *map,
                           bool perspective) {
    occlusion_taps list[R3D_ROW / LANES];
    const float width = (float)map->width, height = (float)map->height;
    for (size_t i = 0; i < count; i += LANES) {
        occlusion_taps *taps = &list[i / LANES];
        const vf3 at = vf3_load(rows->at[R3D_X] + i, R3D_ROW);
        taps->depth = perspective
                          ? vf_div(vf_set(-1), vf_min(at.z, vf_set(-1e-12f)))
                          : vf_mad(at.z, vf_set(map->depth_scale), vf_set(map->depth_offset));
        const vf scale = vf_scale(perspective ? taps->depth : vf_set(1), map->pixels_per_unit);
        const vf x = vf_clamp(vf_mad(at.x, scale, vf_set(map->middle[0])), 0, width - 1.001f);
        const vf y =
            vf_clamp(vf_sub(vf_set(map->middle[1]), vf_mul(at.y, scale)), 0, height - 1.001f);
        const vi column = vi_of(x), row = vi_of(y);
        taps->across = vf_sub(x, vf_of(column));
        taps->down = vf_sub(y, vf_of(row));
        vi_store(taps->upper, vi_add(vi_mul(row, vi_set((int32_t)map->width)), column));
        const vf pixel = vf_scale(perspective ? taps->depth : vf_set(map->depth_scale),
                                  NEAR_GAP / map->pixels_per_unit);
        taps->per_gap = vf_div(vf_set(1), vf_max(pixel, vf_scale(taps->depth, 1.0f / 16384)));
    }
    const float nowhere = NEAR_GAP / FAR_GAP * NEAR_GAP / FAR_GAP;
    for (size_t i = 0; i < count; i += LANES) {
        const occlusion_taps *taps = &list[i / LANES];
        vi words[4];
        ROLLED
        for (size_t row = 0; row < 2; row++)
            vi_gather_pairs(map->words + row * map->width, taps->upper, words + 2 * row);
        vf_store(rows->open + i, vf_set(1));
        if (vm_bits(
                vi_eq(vi_low_bits(vi_or(vi_or(words[0], words[1]), vi_or(words[2], words[3])), 8),
                      vi_set(0))) == ALL_LANES)
            continue;
        const vf of_row[2] = {vf_one_minus(taps->down), taps->down},
                 of_column[2] = {vf_one_minus(taps->across), taps->across};
        vf weights = vf_set(nowhere * nowhere), sum = vf_set(0);
        ROLLED
        for (size_t k = 0; k < 4; k++) {
            const vf gap =
                vf_min(vf_mul(vf_abs(vf_sub(vf_of_bits(words[k]), taps->depth)), taps->per_gap),
                       vf_set(1e4f));
            const vf spread = vf_mad(gap, gap, vf_set(1));
            const vf weight = vf_div(vf_mad(of_row[k / 2], of_column[k % 2], vf_set(0.01f)),
                                     vf_mul(spread, spread));
            sum = vf_mad(vf_of(vi_low_bits(words[k], 8)), weight, sum);
            weights = vf_add(weights, weight);
        }
        vf_store(rows->open + i, vf_one_minus(vf_div(sum, vf_scale(weights, 255))));
    }
}

void R3D_KERNEL(r3d_darken)(r3d_fragments *rows, uint32_t count, const r3d_view *view) {
    const r3d_studio *studio = view->studio;
    const uint32_t one = 0x3F800000;
    if (studio->occlusion.words)
        find_occlusion(rows, count, &studio->occlusion, view->perspective);
    else
        vi_fill(rows->open, R3D_ROW, one);
    for (uint32_t light = 0; light < view->light_count; light++) {
        if (studio->shadows[light])
            R3D_KERNEL(r3d_find_shadows)(rows, count, view, light, rows->unshadowed[light]);
        else
            vi_fill(rows->unshadowed[light], R3D_ROW, one);
    }
}
