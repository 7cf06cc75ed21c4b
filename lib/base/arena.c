#include "base/arena.h"

#include <string.h>

enum { ALIGNMENT = 64, OVERREAD = 256, SMALL_PIECE = 4 << 10, PIECE = 32 << 10 };

typedef struct r3d_slab {
    struct r3d_slab *next;
    char *start;
    size_t size, used;
} r3d_slab;

/* What a cursor takes at once. */
static size_t piece_of(const r3d_arena *arena) { return arena->is_sparing ? SMALL_PIECE : PIECE; }

static r3d_slab *add_slab(r3d_arena *arena, size_t size) {
    r3d_slab *slab = r3d_heap_alloc(arena->heap, 1, sizeof *slab + ALIGNMENT + size + OVERREAD);
    if (!slab)
        return NULL;
    char *start = (char *)(slab + 1);
    *slab = (r3d_slab){.start = start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT), .size = size};
    *(arena->last ? &arena->last->next : &arena->first) = slab;
    arena->last = slab;
    arena->open = arena->open ? arena->open : slab;
    arena->capacity += size;
    return slab;
}

static void *take(r3d_arena *arena, size_t size) {
    const size_t piece = piece_of(arena);
    while (arena->open && arena->open->size - arena->open->used < piece)
        arena->open = arena->open->next;
    r3d_slab *slab = arena->open;
    while (slab && slab->size - slab->used < size)
        slab = slab->next;
    if (!slab) {
        const size_t step = arena->capacity / 8 / piece * piece + 2 * piece;
        slab = add_slab(arena, size > step ? size : step);
        arena->grew = true;
    }
    if (!slab)
        return NULL;
    slab->used += size;
    arena->used += size;
    arena->most_used = arena->used > arena->most_used ? arena->used : arena->most_used;
    return slab->start + slab->used - size;
}

void *r3d_arena_alloc(r3d_arena *arena, size_t count, size_t size) {
    void *block = NULL;
    r3d_lock(&arena->lock);
    if (!arena->failed && (!size || count <= SIZE_MAX / 4 / size))
        block = take(arena, (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    arena->failed = !block;
    r3d_unlock(&arena->lock);
    return block;
}

void *r3d_arena_zeroed(r3d_arena *arena, size_t count, size_t size) {
    void *block = r3d_arena_alloc(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void r3d_arena_reset(r3d_arena *arena) {
    for (r3d_slab *slab = arena->first; slab; slab = slab->next)
        slab->used = 0;
    arena->open = arena->first;
    arena->used = 0;
    arena->failed = false;
}

void r3d_arena_settle(r3d_arena *arena, uint32_t workers) {
    if (!arena->grew ||
        (workers == 1 && arena->capacity < 2 * (arena->most_used + piece_of(arena))))
        return;
    const size_t size =
        arena->most_used + arena->most_used / 8 + (size_t)workers * 2 * piece_of(arena);
    r3d_arena_finish(arena);
    (void)add_slab(arena, size);
}

void r3d_arena_finish(r3d_arena *arena) {
    for (r3d_slab *slab = arena->first, *next; slab; slab = next) {
        next = slab->next;
        r3d_heap_free(arena->heap, slab);
    }
    *arena = (r3d_arena){.heap = arena->heap};
}

void *r3d_cursor_refill(r3d_cursor *cursor, size_t size) {
    const size_t whole = piece_of(cursor->arena);
    if (size > whole / 4)
        return r3d_arena_alloc(cursor->arena, 1, size);
    char *piece = r3d_arena_alloc(cursor->arena, 1, whole);
    if (piece) {
        cursor->next = piece + size;
        cursor->left = whole - size;
    }
    return piece;
}
