/* From the pairs that overlap to an order, and to the knots that no order can paint. */
#ifndef R3D_LOWER_GRAPH_H
#define R3D_LOWER_GRAPH_H

#include "lower/overlaps.h"
#include "base/sort.h"

/* Lists each shape that is not hidden as a `value`, back to front. Neighbours that share the key
 * R3D_KNOT(key) != 0 are a knot: they cross or form cycles, but nothing else need come between
 * them. Elsewhere shapes keep their submission order as far as they can, and so their batches.
 * With no `overlaps`, all are one knot. Returns NULL if memory ran out. */
r3d_keyed *r3d_graph_sort(const r3d_shapes *shapes, const r3d_overlaps *overlaps, r3d_arena *arena,
                          uint32_t *count);

#define R3D_KNOT(key) ((uint32_t)(key))

#endif
