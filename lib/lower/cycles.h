/* From the pairs that overlap to an order, and to the cycles that no order can paint. */
#ifndef R3D_LOWER_CYCLES_H
#define R3D_LOWER_CYCLES_H

#include "lower/overlaps.h"
#include "base/sort.h"

/* Lists each shape that is not hidden as a `value`, back to front. Neighbours that share the key
 * R3D_CYCLE(key) != 0 are a cycle: each must come before another, as two that cross must, but
 * nothing else need come between them. Elsewhere shapes keep their submission order as far as they
 * can, and so their batches. With no `overlaps`, all are one cycle. Returns NULL if memory ran out.
 */
r3d_keyed *r3d_topological_sort(const r3d_shapes *shapes, const r3d_overlaps *overlaps,
                                r3d_arena *arena, uint32_t *count);

#define R3D_CYCLE(key) ((uint32_t)(key))

#endif
