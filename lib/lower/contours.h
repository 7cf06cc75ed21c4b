/* Contours are the edges at which the faces' surface ends or turns back. Unless it pierces a face,
 * a line comes into sight or goes out of it only where it crosses one (Appel, 1967). */
#ifndef R3D_LOWER_CONTOURS_H
#define R3D_LOWER_CONTOURS_H

#include "lower/bvh.h"

/* For each node that has a wedge, a stretch along it that holds no contour; it may be empty. */
typedef struct r3d_contour_gaps {
    r3d_range *levels[R3D_BVH_LEVELS];
} r3d_contour_gaps;

/* What the stretches are measured by. */
static inline r3d_plane r3d_wedge_axis(const r3d_wedge *wedge) {
    return (r3d_plane){-wedge->sides[0].b, wedge->sides[0].a, 0};
}

/* Of the shapes that are not hidden; those that are not opaque faces are all contour. If memory
 * runs out, the arena is marked. */
void r3d_contour_gaps_find(r3d_contour_gaps *gaps, const r3d_shapes *shapes, const r3d_bvh *bvh,
                           r3d_arena *arena);

#endif
