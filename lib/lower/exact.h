/* Exact painting order, for backends with no depth buffer. It takes batches in submission order.
 * If memory runs out, it marks the arena and the result is not to be drawn. */
#ifndef R3D_LOWER_EXACT_H
#define R3D_LOWER_EXACT_H

#include "lower/pass.h"

/* The highest limit under which every seam has a number. */
#define R3D_MOST_PIECES (1u << 29)

/* Replaces `batches` by a list that, painted in order, gives the depth buffer's picture. What
 * opaque faces hide may be left out, and a line or point that had to be cut may become triangles.
 * The batches from `first_edges` up to `end_edges` hold the edges of the frame's polygons.
 * Fails with R3D_ERROR_LIMIT rather than add more than pass->max_pieces pieces. */
r3d_status r3d_order_exact(const r3d_pass *pass, r3d_batches *batches, uint32_t first_edges,
                           uint32_t end_edges, r3d_error *error);

#endif
