/* Lines and points as triangles. */
#ifndef R3D_LOWER_WIDEN_H
#define R3D_LOWER_WIDEN_H

#include "lower/pass.h"

/* Replaces each line and point by the rectangle that it covers on the target, keeping the order.
 * Its depth does not change across its width. With R3D_CAN_LINES, only what the backend cannot
 * stroke is replaced: what has its centre off the target, or fades. */
r3d_batches r3d_widen(const r3d_pass *pass, r3d_batches batches);

#endif
