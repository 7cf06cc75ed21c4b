/* Memory that lasts one frame, and is kept for the next so that a steady frame allocates nothing.
 */
#ifndef R3D_BASE_ARENA_H
#define R3D_BASE_ARENA_H

#include "base/cpu.h"
#include "base/heap.h"

/* Zeroed but for `heap`, it is empty. */
typedef struct r3d_arena {
    r3d_heap *heap;
    struct r3d_slab *first, *open, *last; /* slabs before `open` are full */
    size_t capacity, used, most_used;
    bool is_sparing; /* it grows in small steps, and cursors come back to it more often */
    bool grew;
    bool failed; /* an allocation failed since the last reset; read it when no job runs */
    r3d_atomic lock;
} r3d_arena;

/* Returns uninitialised memory, aligned to 64 bytes, that may be read 256 bytes past its end; or
 * NULL, and sets `failed`. Safe on any thread. */
void *r3d_arena_alloc(r3d_arena *arena, size_t count, size_t size);
void *r3d_arena_zeroed(r3d_arena *arena, size_t count, size_t size);

/* Takes back everything, cursors' pieces included. */
void r3d_arena_reset(r3d_arena *arena);
/* Ends a frame, and takes back everything. Next time the workers will share the same frame out
 * differently, so an arena that grew trades its slabs for one with room to spare. If that fails, it
 * is left empty, and grows again. */
void r3d_arena_settle(r3d_arena *arena, uint32_t workers);
void r3d_arena_finish(r3d_arena *arena);

/* One worker's way into an arena, which seldom takes the lock. Zeroed but for `arena`, it is
 * empty. Neighbours in an array share no cache line, wherever the array starts. */
typedef struct r3d_cursor {
    r3d_arena *arena;
    char *next;
    size_t left;
    char padding[64];
} r3d_cursor;

void *r3d_cursor_refill(r3d_cursor *cursor, size_t size);

/* As r3d_arena_alloc. */
static inline void *r3d_cursor_alloc(r3d_cursor *cursor, size_t size) {
    size = (size + 63) & ~(size_t)63;
    if (size >= cursor->left)
        return r3d_cursor_refill(cursor, size);
    char *block = cursor->next;
    cursor->next += size;
    cursor->left -= size;
    return block;
}

/* Asks for the memory that the next blocks will take, so that writing them need not wait. */
static inline void r3d_cursor_prefetch(const r3d_cursor *cursor, size_t size) {
    for (size_t i = 0; i < size && i < cursor->left; i += 64)
        r3d_prefetch_to_write(cursor->next + i);
}

#endif
