/* Kernel. */
#include "raster/depth_test.h"

void R3D_KERNEL(r3d_test_samples)(const r3d_tile *tile, uint32_t *listed, uint32_t count,
                                  uint32_t sample, uint32_t first_record, uint32_t first_id) {
    const float *const planes = tile->planes + 4 * (size_t)first_record;
    float *const depths = tile->depths;
    uint32_t *const ids = tile->ids;
    const vf at_x = vf_set(in_pixels(sample_x(tile->samples, sample))),
             at_y = vf_set(in_pixels(sample_y(tile->samples, sample)));
    vi_store(listed + count, vi_set(0));
    for (const uint32_t *end = listed + count; listed < end; listed += count) {
        count = end - listed < R3D_ROW ? (uint32_t)(end - listed) : R3D_ROW;
        sample_rows rows;
        for (size_t i = 0; i < count; i += LANES) {
            const vi word = vi_load(listed + i);
            const vi x = vi_add(vi_low_bits(vi_shr(word, COLUMN_SHIFT), 6), vi_low_bits(word, 2)),
                     y = vi_add(vi_low_bits(vi_shr(word, ROW_SHIFT), 6),
                                vi_low_bits(vi_shr(word, 2), 2));
            uint32_t records[LANES];
            for (size_t k = 0; k < LANES; k++)
                records[k] = 4 * (listed[i + k] >> TRIANGLE_SHIFT);
            const vf4 plane = vf4_gather_quads(planes, records);
            store_samples(
                &rows, i, vi_add(vi_address_of(x, y), vi_set((int32_t)sample * SAMPLE_WORDS)),
                vi_add(vi_shr(word, TRIANGLE_SHIFT), vi_set((int32_t)first_id)),
                value_at(vf3_of(plane), vf_add(vf_of(x), at_x), vf_add(vf_of(y), at_y)), plane.w);
        }
        for (size_t i = 0; i < count; i++)
            test_sample(depths, ids, &rows, i);
    }
}
