/* A tree of bounding boxes over the shapes, for finding those that are near each other. */
#ifndef R3D_LOWER_BVH_H
#define R3D_LOWER_BVH_H

#include "lower/wedge.h"

enum { R3D_FANOUT = R3D_WEDGE_PARTS, R3D_BVH_LEVELS = 12 };

/* Shapes sit in slots, and node i of a level holds nodes 8 i to 8 i + 7 of the level below. Level 0
 * is the slots and level 1 the leaves. Levels are padded with empty boxes. */
typedef struct r3d_bvh {
    r3d_shape **slots;
    r3d_extent *extents[R3D_BVH_LEVELS];
    r3d_wedge *wedges[R3D_BVH_LEVELS]; /* from level 1 up */
    double units_per_step;             /* of an extent */
    uint32_t sizes[R3D_BVH_LEVELS];
    uint32_t top;
    uint32_t *found; /* for each worker, room to list every leaf */
} r3d_bvh;

/* Returns false if memory ran out. */
bool r3d_bvh_make(r3d_bvh *bvh, const r3d_pass *pass, const r3d_shapes *shapes);
/* Empties the boxes of hidden shapes, and shrinks the others to fit. */
void r3d_bvh_fit(r3d_bvh *bvh);
/* The same, after shapes have been shown again. */
void r3d_bvh_grow(r3d_bvh *bvh);
typedef struct r3d_slot_run {
    uint32_t first, count;
} r3d_slot_run;

/* Those below a node. */
static inline r3d_slot_run r3d_node_slots(const r3d_bvh *bvh, uint32_t level, uint32_t node) {
    const uint64_t most = (uint64_t)1 << 3 * level, left = bvh->sizes[0] - node * most;
    return (r3d_slot_run){(uint32_t)(node * most), (uint32_t)(left < most ? left : most)};
}

/* Whether a leaf holds long shapes, each of which is worth a search of its own. */
static inline bool r3d_leaf_is_long(const r3d_bvh *bvh, uint32_t leaf) {
    return r3d_wedge_bounds(&bvh->wedges[1][leaf]);
}

/* Whether a node's box comes within `margin` units of a clockwise polygon, which may also be a
 * segment or a point. With a margin below 0, what only touches it does not count. */
bool r3d_node_box_meets(const r3d_bvh *bvh, uint32_t level, uint32_t node, r3d_polygon polygon,
                        double margin);

typedef struct r3d_leaves {
    const uint32_t *items;
    uint32_t count;
} r3d_leaves;

/* The leaves from `first` on that meet `extent` and, if it has any corners, `polygon`. */
typedef struct r3d_query {
    r3d_extent extent;
    uint32_t first;
    r3d_polygon polygon;
    double margin;
} r3d_query;

/* Valid until this worker's next search. */
r3d_leaves r3d_bvh_search(const r3d_bvh *bvh, r3d_query query, uint32_t worker);

#endif
