#ifndef R3D_FRAME_SIDES_H
#define R3D_FRAME_SIDES_H

#include "r3d/backend.h"

/* Raises each vertex's `longest` to the square of the longest side of the triangles that it is in.
 * `places` is three rows of R3D_BATCH_VERTICES. */
void r3d_find_longest_sides(float *longest, const float *places, const uint32_t *triangles,
                            uint32_t count);

#endif
