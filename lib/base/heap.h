/* The host's allocator, with a count and a limit. Safe on any thread. */
#ifndef R3D_BASE_HEAP_H
#define R3D_BASE_HEAP_H

#include "base/atomic.h"

/* Zeroed, it is the C library's allocator with no limit. It may be copied while no other thread
 * uses it, as an object that holds its own heap must do to free itself. */
typedef struct r3d_heap {
    r3d_allocator allocator;
    size_t limit; /* bytes; 0 is none */
    size_t used;
    bool over_limit; /* an allocation was refused because of `limit` */
    r3d_atomic lock;
} r3d_heap;

/* These return NULL on failure or overflow. A count of 0 still gives a block. */
void *r3d_heap_alloc(r3d_heap *heap, size_t count, size_t size);
void *r3d_heap_zeroed(r3d_heap *heap, size_t count, size_t size);
/* `block` may be NULL. On failure it stays as it was. */
void *r3d_heap_resize(r3d_heap *heap, void *block, size_t count, size_t size);
void r3d_heap_free(r3d_heap *heap, void *block);

/* A list holds blocks that are freed together, and is NULL while it is empty. Linking takes no
 * memory, and returns `block`, which may be NULL. A linked block cannot be resized or freed alone.
 */
void *r3d_heap_link(r3d_heap *heap, void **list, void *block);
/* Only for a list that no other thread is using. */
void r3d_heap_free_list(r3d_heap *heap, void **list);

/* For a struct whose first member is the heap that it lives on. It starts zeroed; on failure, the
 * error names `what`. */
void *r3d_heap_create_owner(r3d_allocator allocator, size_t size, const char *what,
                            r3d_error *error);
void r3d_heap_destroy_owner(r3d_heap *owner);

/* The bytes that were asked for; 0 for NULL. */
size_t r3d_heap_block_size(const void *block);

#endif
