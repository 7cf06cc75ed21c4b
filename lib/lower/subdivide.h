/* Making up for a backend that cannot interpolate in perspective, sample images or shade smoothly.
 */
#ifndef R3D_LOWER_SUBDIVIDE_H
#define R3D_LOWER_SUBDIVIDE_H

#include "lower/pass.h"

/* A frame that would need more splits than this is subdivided more coarsely. */
#define R3D_MAX_SUBDIVISIONS 500000

/* Splits primitives until what pass->target can draw of each is close to the truth. It keeps the
 * order and opens no cracks. If memory runs out, it marks the arena. */
r3d_batches r3d_subdivide(const r3d_pass *pass, r3d_batches batches);

#endif
