/* Kernel. */
#include "frame/depth_rows.h"

void R3D_KERNEL(r3d_keep_depths)(void *user, const r3d_tile *tile, bool empty) {
    const r3d_depth_map *map = user;
    const uint32_t left = r3d_within(map->left, tile->x, 0, tile->width),
                   width = r3d_within(map->left + map->width, tile->x, 0, tile->width) - left,
                   whole = width / LANES * LANES;
    for (uint32_t y = 0; width && y < tile->height; y++) {
        float *const row = map->depths + (size_t)(tile->y + y - map->top) * map->pitch +
                           (tile->x + left - map->left),
                     last[LANES];
        if (empty) {
            memset(row, 0, width * sizeof *row);
            continue;
        }
        for (uint32_t x = 0; x < width; x += LANES)
            vi_store(x < whole ? row + x : last,
                     vi_load_fours((const void *)(tile->depths + address_of(left + x, y)), STRIP));
        if (whole < width)
            memcpy(row + whole, last, (width - whole) * sizeof *row);
    }
}

INLINE vf4 terms_of(vf z, const float *fades) {
    if (!fades) {
        const vf square = vf_mul(z, z);
        return (vf4){z, square, vf_mul(square, z), vf_mul(square, square)};
    }
    vf terms[4];
    for (size_t k = 0; k < 4; k++)
        terms[k] = vf_clamp(vf_one_minus(vf_scale(z, fades[k])), 0, 1);
    return (vf4){terms[0], terms[1], terms[2], terms[3]};
}

void R3D_KERNEL(r3d_filter_depths)(const r3d_depth_map *map, const r3d_depth_filter *filter,
                                   const r3d_pyramid *pyramid, uint32_t first, uint32_t end) {
    const r3d_depth_filter own = *filter;
    r3d_summed_row summed;
    for (uint32_t y = first; y < end; y++) {
        const float *taps[R3D_HALVING_TAPS];
        float weights[R3D_HALVING_TAPS];
        ROLLED
        for (uint32_t tap = 0; tap < R3D_HALVING_TAPS; tap++) {
            taps[tap] = map->depths + halving_row(y, tap, map->height) * map->pitch;
            weights[tap] = halving_weight(tap);
        }
        for (size_t x = 0; x < map->width; x += LANES) {
            vf nearest = vf_set(0);
            for (uint32_t tap = 0; tap < R3D_HALVING_TAPS; tap++)
                nearest = vf_max(vf_load(taps[tap] + x), nearest);
            const vm is_seen = vf_lt(vf_set(0), nearest);
            vf4 sum = {vf_set(0), vf_set(0), vf_set(0), vf_set(0)};
            const uint32_t count = vm_bits(is_seen) ? R3D_HALVING_TAPS : 0;
            ROLLED
            for (uint32_t tap = 0; tap < count; tap++) {
                const vf depth = vf_load(taps[tap] + x), weight = vf_set(weights[tap]);
                const vf z = vf_clamp(vf_mad(depth, vf_set(own.scale), vf_set(own.offset)), -1, 1);
                const vf4 terms =
                    terms_of(vf_select(vf_lt(vf_set(0), depth), z, vf_set(1)), own.fades);
                sum = (vf4){vf_mad(terms.x, weight, sum.x), vf_mad(terms.y, weight, sum.y),
                            vf_mad(terms.z, weight, sum.z), vf_mad(terms.w, weight, sum.w)};
            }
            const vf none = vf_set(own.fades ? 0 : 1);
            vf4_store_quads(summed.quads + 4 * x,
                            (vf4){vf_select(is_seen, sum.x, none), vf_select(is_seen, sum.y, none),
                                  vf_select(is_seen, sum.z, none),
                                  vf_select(is_seen, sum.w, none)});
        }
        R3D_KERNEL(r3d_halve_columns)(&summed, pyramid->width, r3d_pyramid_row(pyramid, 0, y));
    }
}
