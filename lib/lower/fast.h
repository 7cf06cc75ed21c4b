/* The painter's algorithm, for backends with no depth buffer. */
#ifndef R3D_LOWER_FAST_H
#define R3D_LOWER_FAST_H

#include "lower/pass.h"

/* Sorts primitives by the depth of their centres, farthest first. If memory runs out, it marks the
 * arena. */
r3d_batches r3d_order_fast(const r3d_pass *pass, r3d_batches batches);

#endif
