#include "lower/edges.h"

bool r3d_edges_make(r3d_edges *edges, uint32_t count, r3d_arena *arena) {
    /* Most searches are for edges that are not there, and in a sparse table those end at once. */
    const uint64_t wanted = (uint64_t)count * (count < 4096 ? 16 : 2);
    size_t size = 1;
    while (size <= wanted && size < (size_t)1 << 31)
        size *= 2;
    *edges = (r3d_edges){r3d_arena_zeroed(arena, size, sizeof(r3d_edge)), (uint32_t)size};
    return edges->slots != NULL;
}
