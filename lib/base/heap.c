#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

/* What comes before each block. */
typedef struct block_header {
    size_t size;
    void *next; /* in its list, if it is in one */
} block_header;

/* Sixteen bytes keep malloc's alignment. */
enum { HEADER = 16 };

static block_header *header_of(void *block) { return (void *)((char *)block - HEADER); }

static void *reallocate(const r3d_allocator *allocator, void *block, size_t old_size,
                        size_t new_size) {
    if (allocator->reallocate)
        return allocator->reallocate(allocator->user, block, old_size, new_size);
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

size_t r3d_heap_block_size(const void *block) {
    const block_header *header = block ? (const void *)((const char *)block - HEADER) : NULL;
    return header ? header->size : 0;
}

void *r3d_heap_resize(r3d_heap *heap, void *block, size_t count, size_t size) {
    if (size && count > (SIZE_MAX / 2 - HEADER) / size)
        return NULL;
    const size_t bytes = count * size;
    const size_t before = block ? r3d_heap_block_size(block) + HEADER : 0;
    block_header *start = NULL;
    r3d_lock(&heap->lock);
    const size_t used = heap->used - before + bytes + HEADER;
    if (heap->limit && used > heap->limit)
        heap->over_limit = true;
    else
        start =
            reallocate(&heap->allocator, block ? header_of(block) : NULL, before, bytes + HEADER);
    if (start)
        heap->used = used;
    r3d_unlock(&heap->lock);
    if (!start)
        return NULL;
    start->size = bytes;
    return (char *)start + HEADER;
}

void *r3d_heap_alloc(r3d_heap *heap, size_t count, size_t size) {
    return r3d_heap_resize(heap, NULL, count, size);
}

void *r3d_heap_zeroed(r3d_heap *heap, size_t count, size_t size) {
    void *block = r3d_heap_alloc(heap, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void r3d_heap_free(r3d_heap *heap, void *block) {
    if (!block)
        return;
    const size_t size = r3d_heap_block_size(block) + HEADER;
    r3d_lock(&heap->lock);
    reallocate(&heap->allocator, header_of(block), size, 0);
    heap->used -= size;
    r3d_unlock(&heap->lock);
}

void *r3d_heap_link(r3d_heap *heap, void **list, void *block) {
    if (!block)
        return NULL;
    r3d_lock(&heap->lock);
    header_of(block)->next = *list;
    *list = block;
    r3d_unlock(&heap->lock);
    return block;
}

void r3d_heap_free_list(r3d_heap *heap, void **list) {
    while (*list) {
        void *block = *list;
        *list = header_of(block)->next;
        r3d_heap_free(heap, block);
    }
}

void *r3d_heap_create_owner(r3d_allocator allocator, size_t size, const char *what,
                            r3d_error *error) {
    r3d_heap heap = {.allocator = allocator};
    r3d_heap *owner = r3d_heap_zeroed(&heap, 1, size);
    if (owner)
        *owner = heap;
    else
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for %s", what);
    return owner;
}

void r3d_heap_destroy_owner(r3d_heap *owner) {
    r3d_heap heap = *owner;
    r3d_heap_free(&heap, owner);
}
