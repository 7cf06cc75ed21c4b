/* Joining lines end to end, and cutting them into dashes for a backend that cannot. */
#ifndef R3D_LOWER_POLYLINES_H
#define R3D_LOWER_POLYLINES_H

#include "lower/pass.h"

/* Puts the lines whose paints join in order along polylines, less the corners that make no
 * difference. They all have one depth. Other batches come first, as they are. If memory runs out,
 * the arena is marked. */
r3d_list r3d_join_polylines(const r3d_pass *pass, r3d_batches batches);

#endif
