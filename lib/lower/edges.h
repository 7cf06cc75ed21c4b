/* A set of edges, known by where their ends are on screen, so that triangles of any batch or
 * object find the edges that they share. */
#ifndef R3D_LOWER_EDGES_H
#define R3D_LOWER_EDGES_H

#include "base/arena.h"
#include "base/hash.h"
#include "base/table.h"

/* In units of 1/256 pixel. */
typedef struct r3d_point {
    int32_t x, y;
} r3d_point;

static inline bool r3d_same_point(r3d_point a, r3d_point b) { return a.x == b.x && a.y == b.y; }

/* The same from either end. */
typedef struct r3d_edge {
    uint64_t low, high;
} r3d_edge;

static inline r3d_edge r3d_edge_between(r3d_point a, r3d_point b) {
    const uint64_t first = (uint64_t)a.x << 32 | (uint32_t)a.y;
    const uint64_t second = (uint64_t)b.x << 32 | (uint32_t)b.y;
    return first < second ? (r3d_edge){first, second} : (r3d_edge){second, first};
}

typedef struct r3d_edges {
    r3d_table table;
    r3d_edge *items;
    uint32_t count, capacity;
} r3d_edges;

/* Returns false if memory ran out. */
static inline bool r3d_edges_make(r3d_edges *edges, uint32_t capacity, r3d_arena *arena) {
    /* Most searches are for edges that are not there, and in a sparse table those end at once. */
    const size_t size = r3d_table_size(capacity < 4096 ? 8 * capacity : capacity);
    *edges = (r3d_edges){r3d_table_make(r3d_arena_alloc(arena, size, sizeof(uint32_t)), size),
                         r3d_arena_alloc(arena, capacity, sizeof(r3d_edge)), 0, capacity};
    return !arena->failed;
}

/* Its `item` is the edge's number, or R3D_NONE. */
static inline r3d_probe r3d_edges_find(const r3d_edges *edges, r3d_edge edge) {
    r3d_probe probe =
        r3d_table_probe(edges->table, r3d_hash_step(r3d_hash_step(1, edge.low), edge.high));
    while (r3d_probe_next(&probe) && (edges->items[probe.item].low != edge.low ||
                                      edges->items[probe.item].high != edge.high)) {
    }
    return probe;
}

static inline bool r3d_edges_have(const r3d_edges *edges, r3d_edge edge) {
    return r3d_edges_find(edges, edge).item != R3D_NONE;
}

/* Returns the edge's number. There must be room for it. */
static inline uint32_t r3d_edges_add(r3d_edges *edges, r3d_edge edge) {
    const r3d_probe probe = r3d_edges_find(edges, edge);
    const uint32_t number = r3d_probe_add(&probe, edges->count);
    if (number == edges->count)
        edges->items[edges->count++] = edge;
    return number;
}

#endif
