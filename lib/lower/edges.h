/* A set of edges, known by where their ends are on screen, so that triangles of any batch or
 * object find the edges that they share. */
#ifndef R3D_LOWER_EDGES_H
#define R3D_LOWER_EDGES_H

#include "base/arena.h"

/* In units of 1/256 pixel. */
typedef struct r3d_point {
    int32_t x, y;
} r3d_point;

static inline bool r3d_same_point(r3d_point a, r3d_point b) { return a.x == b.x && a.y == b.y; }

/* The same from either end, and never all zeros for distinct points. */
typedef struct r3d_edge {
    uint64_t low, high;
} r3d_edge;

static inline r3d_edge r3d_edge_between(r3d_point a, r3d_point b) {
    const uint64_t first = (uint64_t)a.x << 32 | (uint32_t)a.y;
    const uint64_t second = (uint64_t)b.x << 32 | (uint32_t)b.y;
    return first < second ? (r3d_edge){first, second} : (r3d_edge){second, first};
}

typedef struct r3d_edges {
    r3d_edge *slots;
    uint32_t size;
} r3d_edges;

/* Room for `count` edges. Returns false if memory ran out. */
bool r3d_edges_make(r3d_edges *edges, uint32_t count, r3d_arena *arena);

/* Where the edge is, or else the empty slot where it belongs. */
static inline r3d_edge *r3d_edges_slot(const r3d_edges *edges, r3d_edge edge) {
    const uint64_t mixed = edge.low * 0x9e3779b97f4a7c15u + edge.high;
    uint32_t at = (uint32_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9u >> 32);
    for (;; at++) {
        r3d_edge *slot = &edges->slots[at & (edges->size - 1)];
        if (!slot->high || (slot->low == edge.low && slot->high == edge.high))
            return slot;
    }
}

#endif
