/* From primitives and pieces in painting order back to batches. */
#ifndef R3D_LOWER_EMIT_H
#define R3D_LOWER_EMIT_H

#include "lower/seams.h"

typedef struct r3d_step {
    const r3d_shape *shape; /* NULL if nothing in the frame was cut */
    const r3d_piece *piece; /* NULL for a whole primitive */
    uint32_t id;
} r3d_step;

/* Runs of whole primitives from one batch go on using its vertices. `seams` is needed only by steps
 * that have a shape. */
r3d_batches r3d_emit(const r3d_pass *pass, r3d_batches batches, const r3d_step *steps,
                     uint32_t count, const r3d_seams *seams);

#endif
