/* Finding what opaque triangles hide, alone or together. */
#ifndef R3D_LOWER_OCCLUDERS_H
#define R3D_LOWER_OCCLUDERS_H

#include "lower/bvh.h"

/* One thread's working memory. */
typedef struct r3d_occlusion_test r3d_occlusion_test;

/* NULL if memory ran out. */
r3d_occlusion_test *r3d_occlusion_test_make(const r3d_pass *pass, const r3d_shapes *shapes);

/* Whether `occluders` are known to hide this part of `shape`. Their order may change. It counts
 * `effort` down by about one for each occluder that it looks at, and gives up at 0. */
bool r3d_is_hidden(r3d_occlusion_test *occlusion, const r3d_shape *shape, r3d_polygon part,
                   r3d_shape **occluders, uint32_t count, int64_t *effort);

/* Sets `hidden` on the shapes that are, as far as a bounded effort can tell, and takes them out of
 * the tree. Returns false if memory ran out. */
bool r3d_cull_occluded(const r3d_pass *pass, const r3d_shapes *shapes, r3d_bvh *bvh);

#endif
