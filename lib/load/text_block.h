/* Text in blocks of whole lines. Any thread can find one, with no knowledge of the others. */
#ifndef R3D_LOAD_TEXT_BLOCK_H
#define R3D_LOAD_TEXT_BLOCK_H

#include "load/input.h"
#include "load/scanner.h"

/* Small enough that the text and what comes of it stay in the second-level cache. */
#define R3D_TEXT_BLOCK_SIZE 131072u

/* The lines that start within R3D_TEXT_BLOCK_SIZE bytes of the input. The last always ends in a
 * line break, and 32 more bytes may be read. */
typedef struct r3d_text_block {
    char *start, *end;
    bool added_break; /* the input ends here, with no line break of its own */
    char *buffer;     /* of the heap; the next read reuses it */
} r3d_text_block;

static inline uint32_t r3d_text_block_count(const r3d_input *input) {
    return (uint32_t)((input->end - input->start + R3D_TEXT_BLOCK_SIZE - 1) / R3D_TEXT_BLOCK_SIZE);
}

/* Returns NULL, r3d_no_memory, or why the input cannot be read. Safe on any thread. */
const char *r3d_text_block_read(r3d_text_block *block, r3d_heap *heap, const r3d_input *input,
                                uint32_t index);

/* Whether `at` is the end of an input with no last line break, which may have been cut short. */
static inline bool r3d_is_cut_off(const r3d_text_block *block, const char *at) {
    return block->added_break && at + 1 == block->end;
}

#endif
