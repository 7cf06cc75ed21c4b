/* Kernel. */
#include "image/pyramid.h"

void R3D_KERNEL(r3d_halve_columns)(r3d_summed_row *row, uint32_t width, float *out) {
    float *const quads = (float *)(void *)((char *)row + offsetof(r3d_summed_row, quads));
    float *const end = quads + 8 * (size_t)width;
    ROLLED
    for (ptrdiff_t k = 0; k < 3; k++) {
        memcpy(quads - 4 * (k + 1), quads, 4 * sizeof *quads);
        memcpy(end + 4 * k, end - 4, 4 * sizeof *quads);
    }
    for (size_t i = 0; i < 4 * (size_t)width; i += LANES) {
        const uint32_t *const taps = (const uint32_t *)(void *)(quads + i / 4 * 8 + i % 4 - 12);
        vf sum = vf_set(0);
        for (size_t tap = 0; tap < R3D_HALVING_TAPS / 2; tap++) {
            const vf pair = vf_add(vf_of_bits(vi_load_fours(taps + 4 * tap, 8)),
                                   vf_of_bits(vi_load_fours(taps + 4 * (7 - tap), 8)));
            sum = vf_mad(pair, vf_set(halving_weight((uint32_t)tap)), sum);
        }
        vf_store(out + i, sum);
    }
}

void R3D_KERNEL(r3d_halve_level)(const r3d_pyramid *pyramid, uint32_t level, uint32_t first,
                                 uint32_t end) {
    const uint32_t width = pyramid->width >> level, rows = pyramid->height >> (level - 1);
    const float *const source = r3d_pyramid_row(pyramid, level - 1, 0);
    r3d_summed_row summed;
    for (uint32_t y = first; y < end; y++) {
        const float *taps[R3D_HALVING_TAPS];
        ROLLED
        for (uint32_t tap = 0; tap < R3D_HALVING_TAPS; tap++)
            taps[tap] = source + halving_row(y, tap, rows) * 8 * width;
        for (size_t i = 0; i < 8 * (size_t)width; i += LANES) {
            vf sum = vf_set(0);
            for (uint32_t tap = 0; tap < R3D_HALVING_TAPS / 2; tap++)
                sum = vf_mad(vf_add(vf_load(taps[tap] + i), vf_load(taps[7 - tap] + i)),
                             vf_set(halving_weight(tap)), sum);
            vf_store(summed.quads + i, sum);
        }
        R3D_KERNEL(r3d_halve_columns)(&summed, width, r3d_pyramid_row(pyramid, level, y));
    }
}

/* The texel before a coordinate, and the share of the next. */
INLINE vf texel_before(vf coordinate, vf size, bool spans_centers, vf *share) {
    const vf last = vf_sub(size, vf_set(1));
    const vf free =
        spans_centers ? vf_mul(coordinate, last) : vf_mad(coordinate, size, vf_set(-0.5f));
    const vf at = vf_min(vf_max(free, vf_set(0)), last);
    const vf whole = vf_min(vf_of(vi_of(at)), vf_sub(last, vf_set(1)));
    *share = vf_sub(at, whole);
    return whole;
}

INLINE vf4 vf4_of_quad(const float *quad) {
    return (vf4){vf_set(quad[0]), vf_set(quad[1]), vf_set(quad[2]), vf_set(quad[3])};
}

/* One vector's bilinear sample of one level, and what it counts for. */
typedef struct level_taps {
    uint32_t rows[2][LANES];
    vf across, down, weight;
    size_t at;
} level_taps;

/* The addresses of all are found first, so that none is read back while it is being stored. */
void R3D_KERNEL(r3d_sample_pyramid)(const r3d_pyramid *pyramid, r3d_pyramid_query *query,
                                    uint32_t count) {
    const float *const quads = pyramid->quads;
    const float all = (float)r3d_pyramid_texels(pyramid), top = r3d_pyramid_top(pyramid);
    level_taps list[2 * R3D_MOST_QUERIES / LANES], *end = list;
    for (size_t i = 0; i < count; i += LANES) {
        const vf size = vf_clamp(vf_load(query->size + i), 1, top);
        const vi exponent = vi_and(vi_of_bits(size), vi_set(0x7F800000));
        vf scale = vf_of_bits(vi_sub(vi_set(0x7F000000), exponent));
        const vf coarser = vf_sub(vf_mul(size, scale), vf_set(1));
        const uint32_t levels = vm_bits(vf_lt(vf_set(0), coarser)) ? 2 : 1;
        ROLLED
        for (uint32_t k = 0; k < levels; k++, end++) {
            const vf width = vf_scale(scale, (float)pyramid->width);
            const vf x =
                texel_before(vf_load(query->u + i), width, query->spans_centers, &end->across);
            const vf y =
                texel_before(vf_load(query->v + i), vf_scale(scale, (float)pyramid->height),
                             query->spans_centers, &end->down);
            const vf start = vf_sub(vf_set(all), vf_scale(vf_mul(scale, scale), all));
            const vf upper = vf_add(vf_mad(y, width, x), start);
            vi_store(end->rows[0], vi_shl(vi_of(upper), 2));
            vi_store(end->rows[1], vi_shl(vi_of(vf_add(upper, width)), 2));
            end->weight = k ? coarser : vf_one_minus(coarser);
            end->at = i;
            scale = vf_max(vf_scale(scale, 0.5f), vf_set(1 / top));
        }
        for (size_t k = 0; k < 4; k++)
            vf_store(query->texels[k] + i, vf_set(0));
    }
    for (const level_taps *taps = list; taps < end; taps++) {
        /* On a coarse level, neighbouring pixels mostly lie between the same texels. */
        const bool is_shared =
            LANES > 4 &&
            vm_bits(vi_eq(vi_load(taps->rows[0]), vi_set((int32_t)taps->rows[0][0]))) == ALL_LANES;
        vf4 sum = sampled_texel(query, taps->at);
        const vf lower = vf_mul(taps->weight, taps->down);
        ROLLED
        for (size_t row = 0; row < 2; row++) {
            const vf weight = row ? lower : vf_sub(taps->weight, lower);
            const uint32_t *const index = taps->rows[row];
            const vf4 texel = is_shared ? vf4_mix(vf4_of_quad(quads + *index),
                                                  vf4_of_quad(quads + *index + 4), taps->across)
                                        : vf4_mix(vf4_gather_quads(quads, index),
                                                  vf4_gather_quads(quads + 4, index), taps->across);
            sum = (vf4){vf_mad(texel.x, weight, sum.x), vf_mad(texel.y, weight, sum.y),
                        vf_mad(texel.z, weight, sum.z), vf_mad(texel.w, weight, sum.w)};
        }
        vf_store(query->texels[0] + taps->at, sum.x);
        vf_store(query->texels[1] + taps->at, sum.y);
        vf_store(query->texels[2] + taps->at, sum.z);
        vf_store(query->texels[3] + taps->at, sum.w);
    }
}
