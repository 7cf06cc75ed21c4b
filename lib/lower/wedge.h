/* A tighter bound than a box. The boxes of long slivers all overlap, but a run of them from a fan
 * or a cylinder lies in a narrow wedge. */
#ifndef R3D_LOWER_WEDGE_H
#define R3D_LOWER_WEDGE_H

#include "lower/shape.h"

/* Neither side is negative on any of its shapes, and each changes by 1 over a unit. A side that is
 * all zeros bounds nothing. */
typedef struct r3d_wedge {
    r3d_plane sides[2];
    /* If it has sides: its shapes' depths less `plane` are within `depths`. */
    r3d_plane plane;
    r3d_range depths;
} r3d_wedge;

enum { R3D_WEDGE_PARTS = 8 };

static inline bool r3d_wedge_bounds(const r3d_wedge *wedge) {
    return wedge->sides[0].a != 0 || wedge->sides[0].b != 0;
}

/* Round those of the shapes that are not hidden. Its sides are chosen from those of `parts`, or if
 * that is NULL, from the shapes' long edges. Either way there are at most R3D_WEDGE_PARTS. */
r3d_wedge r3d_wedge_around(r3d_shape *const *shapes, uint32_t count, const r3d_wedge *parts,
                           uint32_t part_count);

#endif
