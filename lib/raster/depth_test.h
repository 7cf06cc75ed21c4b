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

INLINE vi tolerance_in_steps(vf depth, vf tolerance) {
    return vi_sub(vi_of_bits(vf_add(depth, tolerance)), vi_of_bits(depth));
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

#endif
