/* Hidden-line removal for the edges of polygons. */
#ifndef R3D_LOWER_HIDDEN_LINES_H
#define R3D_LOWER_HIDDEN_LINES_H

#include "lower/bvh.h"

/* Returns the stretches of these edges whose centre lines no opaque face hides, to be painted after
 * all else. Where an edge passes behind a face, that face's own edge covers the cut.
 *
 * The edges come marked as hidden, and so are not in the tree. One that lies behind anything else,
 * such as a translucent face, cannot be painted last: it is put back, to be ordered. If memory runs
 * out, the arena is marked. */
r3d_list r3d_remove_hidden_lines(const r3d_pass *pass, const r3d_shapes *shapes, r3d_bvh *bvh,
                                 r3d_shape *edges, uint32_t count);

/* Parts of a line, whose places run from 0 to 1, in order. */
typedef struct r3d_stretches {
    r3d_range *items;
    uint32_t count;
} r3d_stretches;

/* There must be room for one more. */
void r3d_stretches_subtract(r3d_stretches *stretches, r3d_range range);

/* The same stretches for each edge, with no allowance for caps, where the tree holds only opaque
 * faces. If memory runs out, the arena is marked. */
r3d_stretches *r3d_find_visible_stretches(const r3d_pass *pass, const r3d_shapes *shapes,
                                          const r3d_bvh *bvh, const r3d_shape *edges,
                                          uint32_t count);

#endif
