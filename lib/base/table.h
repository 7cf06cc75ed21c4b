/* A hash table with linear probing. It holds only the numbers of items that the caller keeps, in
 * slots that the caller provides, so it serves any key and any kind of memory. A search is a loop
 * that has the comparison in it:
 *
 *     r3d_probe probe = r3d_table_probe(table, hash);
 *     while (r3d_probe_next(&probe) && !equal(items[probe.item], key)) {}
 *
 * Then `probe.item` is the equal item, or R3D_NONE. To keep several under one key, run on to the
 * end before adding. One slot must always stay empty. */
#ifndef R3D_BASE_TABLE_H
#define R3D_BASE_TABLE_H

#include "r3d/base.h"

typedef struct r3d_table {
    uint32_t *slots; /* an item, or R3D_NONE */
    size_t size;     /* a power of two */
} r3d_table;

/* The slots that keep a table of `count` items at most half full. */
size_t r3d_table_size(size_t count);

/* An empty table in `slots`. Those may be NULL, from a failed allocation. */
r3d_table r3d_table_make(uint32_t *slots, size_t size);

typedef struct r3d_probe {
    r3d_table table;
    size_t at;
    uint32_t item;
} r3d_probe;

static inline r3d_probe r3d_table_probe(r3d_table table, uint64_t hash) {
    return (r3d_probe){table, (size_t)hash - 1, R3D_NONE};
}

/* Steps to the next item that may have the hash. False if there is none. */
static inline bool r3d_probe_next(r3d_probe *probe) {
    probe->at = (probe->at + 1) & (probe->table.size - 1);
    probe->item = probe->table.slots[probe->at];
    return probe->item != R3D_NONE;
}

/* After a search: returns the item that it found; or else adds `item` and returns that. */
static inline uint32_t r3d_probe_add(const r3d_probe *probe, uint32_t item) {
    return probe->item != R3D_NONE ? probe->item : (probe->table.slots[probe->at] = item);
}

#endif
