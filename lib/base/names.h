/* A set of interned strings, or of any other keys, numbered in the order that they were added. */
#ifndef R3D_BASE_NAMES_H
#define R3D_BASE_NAMES_H

#include "base/heap.h"
#include "base/table.h"

/* Zeroed, it is empty. */
typedef struct r3d_names {
    uint32_t count;
    char **items; /* each a block that ends in an added NUL */
    r3d_table table;
} r3d_names;

/* The number of these bytes, or R3D_NONE. */
uint32_t r3d_names_find(const r3d_names *names, const void *name, size_t length);
/* Adds them if they are new. R3D_NONE if memory ran out. */
uint32_t r3d_names_add(r3d_heap *heap, r3d_names *names, const void *name, size_t length);
void r3d_names_finish(r3d_heap *heap, r3d_names *names);

/* A block with these bytes and a NUL, or NULL. */
char *r3d_copy_text(r3d_heap *heap, const void *text, size_t length);

#endif
