/* The depth test for samples that lie anywhere in a tile, and may share a place. Within the depth
 * tolerance the greater id wins, whichever is tested first. */
#ifndef R3D_RASTER_DEPTH_TEST_H
#define R3D_RASTER_DEPTH_TEST_H

#include "raster/tile.h"
#include "shade/fragments.h"

typedef struct sample_rows {
    _Alignas(64) uint32_t places[R3D_ROW + MAX_LANES], ids[R3D_ROW + MAX_LANES];
    /* The bits of floats, which compare as positive floats do; and steps in those. */
    uint32_t depths[R3D_ROW + MAX_LANES], tolerances[R3D_ROW + MAX_LANES];
} sample_rows;

INLINE void store_samples(sample_rows *rows, size_t i, vi place, vi id, vf depth, vf tolerance) {
    depth = vf_clamp(depth, 1e-30f, 1e30f);
    vi_store(rows->places + i, place);
    vi_store(rows->ids + i, id);
    vi_store(rows->depths + i, vi_of_bits(depth));
    vi_store(rows->tolerances + i, vi_sub(vi_of_bits(vf_add(depth, tolerance)), vi_of_bits(depth)));
}

/* Returns all ones if sample i is hidden, else 0. It goes by masks, because either is likely and a
 * branch would often be guessed wrong. */
INLINE uint32_t test_sample(float *depths, uint32_t *ids, const sample_rows *rows, size_t i) {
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
    return hidden;
}

/* A listed sample is a word: the number of its triangle, a row and a column, and under those the
 * number of its pixel among the 4 by 4 from there. */
enum { COLUMN_SHIFT = 4, ROW_SHIFT = 10, TRIANGLE_SHIFT = 16 };

/* Puts them in the visibility buffer. The triangles' records and ids count from these. There must
 * be room for a vector past the last. */
void R3D_KERNEL(r3d_test_samples)(const r3d_tile *tile, uint32_t *listed, uint32_t count,
                                  uint32_t sample, uint32_t first_record, uint32_t first_id);

#endif
