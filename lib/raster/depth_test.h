/* The depth test of triangles. Within the depth tolerance the greater id wins, whichever is tested
 * first. */
#ifndef R3D_RASTER_DEPTH_TEST_H
#define R3D_RASTER_DEPTH_TEST_H

#include "raster/tile.h"

/* Puts a triangle's samples in the vector of each buffer, and returns where it won. */
INLINE vm test_depths(float *depths, uint32_t *ids, vf depth, vf tolerance, vi id, vm missed) {
    const vf old = vf_load(depths);
    const vi old_id = vi_load(ids);
    const vf reach =
        vf_select(vi_lt(id, old_id), vf_sub(depth, tolerance), vf_add(depth, tolerance));
    const vm wins = vm_but(vf_le(old, reach), missed);
    vf_store(depths, vf_select(wins, depth, old));
    vi_store(ids, vi_select(wins, id, old_id));
    return wins;
}

/* A listed sample is a word: the number of its triangle, a row and a column, and under those the
 * number of its pixel among the 4 by 4 from there. */
enum { COLUMN_SHIFT = 4, ROW_SHIFT = 10, TRIANGLE_SHIFT = 16 };

/* Puts them in the visibility buffer. The triangles' records and ids count from these. There must
 * be room for a vector past the last. */
void R3D_KERNEL(r3d_test_samples)(const r3d_tile *tile, uint32_t *listed, uint32_t count,
                                  uint32_t sample, uint32_t first_record, uint32_t first_id);

#endif
