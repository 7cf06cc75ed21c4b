/* Kernel. */
#include "raster/depth_test.h"

enum { SAMPLES_AT_ONCE = 128 };

typedef struct sample_rows {
    _Alignas(64) uint32_t places[SAMPLES_AT_ONCE], ids[SAMPLES_AT_ONCE];
    /* The bits of floats, which compare as positive floats do; and steps in those. */
    uint32_t depths[SAMPLES_AT_ONCE], tolerances[SAMPLES_AT_ONCE];
} sample_rows;

INLINE void store_samples(sample_rows *rows, size_t i, vi place, vi id, vf depth, vf tolerance) {
    depth = vf_clamp(depth, 1e-30f, 1e30f);
    vi_store(rows->places + i, place);
    vi_store(rows->ids + i, id);
    vi_store(rows->depths + i, vi_of_bits(depth));
    vi_store(rows->tolerances + i, vi_sub(vi_of_bits(vf_add(depth, tolerance)), vi_of_bits(depth)));
}

/* As test_depths, for samples that may share a place. It goes by masks, because a branch would
 * often be guessed wrong. */
INLINE void test_sample(float *depths, uint32_t *ids, const sample_rows *rows, size_t i) {
    const size_t place = rows->places[i];
    const uint32_t id = rows->ids[i], old_id = ids[place];
    uint32_t old, depth = rows->depths[i];
    memcpy(&old, depths + place, sizeof old);
    const uint32_t earlier = (uint32_t)((int32_t)(id - old_id) >> 31);
    const uint32_t hidden =
        (uint32_t)((int32_t)(depth + (rows->tolerances[i] ^ earlier) - old) >> 31);
    depth ^= (depth ^ old) & hidden;
    memcpy(depths + place, &depth, sizeof depth);
    ids[place] = id ^ ((id ^ old_id) & hidden);
}

void R3D_KERNEL(r3d_test_samples)(const r3d_tile *tile, uint32_t *listed, uint32_t count,
                                  uint32_t sample, uint32_t first_record, uint32_t first_id) {
    const float *const planes = tile->planes + 4 * (size_t)first_record;
    float *const depths = tile->depths;
    uint32_t *const ids = tile->ids;
    const vf at_x = vf_set(in_pixels(sample_x(tile->samples, sample))),
             at_y = vf_set(in_pixels(sample_y(tile->samples, sample)));
    vi_store(listed + count, vi_set(0));
    for (const uint32_t *end = listed + count; listed < end; listed += count) {
        count = end - listed < SAMPLES_AT_ONCE ? (uint32_t)(end - listed) : SAMPLES_AT_ONCE;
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
