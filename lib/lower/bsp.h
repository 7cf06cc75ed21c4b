/* Cutting a cycle of shapes into pieces that can be painted in order. */
#ifndef R3D_LOWER_BSP_H
#define R3D_LOWER_BSP_H

#include "lower/occluders.h"
#include "base/sort.h"
#include "lower/piece.h"

/* Carries a frame's limit and spare memory from cycle to cycle. */
typedef struct r3d_bsp {
    const r3d_pass *pass;
    const r3d_shapes *shapes;
    r3d_occlusion_test *occlusion;
    r3d_shape **occluders;
    r3d_piece *spare[R3D_MAX_CORNERS + 1];      /* by their number of corners */
    r3d_pieces done;                            /* of all cycles so far, in order */
    struct r3d_bsp_step *pending, *spare_steps; /* a stack: the top is the farthest */
    uint32_t cuts, stamp;
    bool stopped; /* by the limit, or for lack of memory */
} r3d_bsp;

/* Appends the cycle's pieces to bsp->done, back to front, less some that are hidden. `bsp`
 * starts zeroed but for `pass` and `shapes`. */
void r3d_bsp_split(r3d_bsp *bsp, const r3d_keyed *members, uint32_t count);

#endif
