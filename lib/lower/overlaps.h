/* Finding the pairs of shapes that overlap on screen, and which of each is in front. */
#ifndef R3D_LOWER_OVERLAPS_H
#define R3D_LOWER_OVERLAPS_H

#include "lower/bvh.h"

/* The shapes in front of shape i are fronts[starts[i]] up to fronts[starts[i + 1]]. Two that cross
 * are each in front of the other. */
typedef struct r3d_overlaps {
    uint32_t *starts, *fronts;
} r3d_overlaps;

/* Returns false if memory ran out, or if there are too many pairs to list in about linear time. */
bool r3d_overlaps_find(r3d_overlaps *overlaps, const r3d_pass *pass, const r3d_shapes *shapes,
                       const r3d_bvh *bvh);

#endif
