/* Cutting a knot of shapes into pieces that can be painted in order. */
#ifndef R3D_LOWER_UNTANGLE_H
#define R3D_LOWER_UNTANGLE_H

#include "lower/hide.h"
#include "base/sort.h"
#include "lower/piece.h"

/* Carries a frame's limit and spare memory from knot to knot. */
typedef struct r3d_cutter {
    const r3d_pass *pass;
    const r3d_shapes *shapes;
    r3d_hider *hider;
    r3d_shape **occluders;
    r3d_piece *spare[R3D_MAX_CORNERS + 1];        /* by their number of corners */
    r3d_pieces done;                              /* of all knots so far, in order */
    struct r3d_untangling *pending, *spare_steps; /* a stack: the top is the farthest */
    uint32_t cuts, stamp;
    bool stopped; /* by the limit, or for lack of memory */
} r3d_cutter;

/* Appends the knot's pieces to cutter->done, back to front, less some that are hidden. The cutter
 * starts zeroed but for `pass` and `shapes`. */
void r3d_untangle(r3d_cutter *cutter, const r3d_keyed *members, uint32_t count);

#endif
