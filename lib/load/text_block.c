#include "load/text_block.h"

/* Blanks may follow a backslash that joins two lines, but only so many: a block must be able to
 * tell where it starts from the LOOK_BACK bytes before it. */
enum { MOST_BLANKS = 16, LOOK_BACK = 32, LOOK_AHEAD = 1024, PADDING = 64 };

/* The backslash that joins the line which ends at `at`, a line break's first byte; or NULL. */
static char *backslash_before(const char *first, char *at) {
    for (uint32_t i = 0; i <= MOST_BLANKS && at > first; i++) {
        if (*--at == '\\')
            return at;
        if (*at != ' ' && *at != '\t')
            break;
    }
    return NULL;
}

/* The first place from `from` and before `end` where a line starts that is joined to no other. */
static size_t find_start(char *text, size_t from, size_t end) {
    for (size_t i = from; i < end; i++) {
        if (!r3d_is_break(text[i - 1]) || text[i] == '\n' || text[i] == '\r')
            continue;
        const bool pair = i >= 2 && text[i - 2] == '\r' && text[i - 1] == '\n';
        if (!backslash_before(text, text + i - 1 - pair))
            return i;
    }
    return end;
}

static bool is_in_comment(const char *first, const char *at) {
    while (at > first && !r3d_is_break(*--at) && *at != R3D_CONTINUATION)
        if (*at == '#')
            return true;
    return false;
}

/* A comment that ends in a backslash, as a Windows path may, joins nothing. */
static void join_lines(char *first, char *end) {
    for (char *at = first; (at = memchr(at, '\\', (size_t)(end - at))) != NULL; at++) {
        char *line_end = at + 1 + strspn(at + 1, " \t");
        if (line_end + 1 >= end || !r3d_is_break(*line_end) || line_end - at > MOST_BLANKS + 1 ||
            is_in_comment(first, at))
            continue;
        line_end += line_end[0] == '\r' && line_end[1] == '\n';
        if (line_end + 1 < end) {
            memset(at, ' ', (size_t)(line_end - at));
            *line_end = R3D_CONTINUATION;
        }
    }
}

const char *r3d_text_block_read(r3d_text_block *block, r3d_heap *heap, const r3d_input *input,
                                uint32_t index) {
    const size_t before = index ? LOOK_BACK : 0, own_end = before + R3D_TEXT_BLOCK_SIZE;
    const uint64_t offset = input->start + (uint64_t)index * R3D_TEXT_BLOCK_SIZE - before;
    const uint64_t left = input->end - offset;
    size_t size = 0, start = 0, end = 0;
    while (end == size && size < left) {
        const size_t held = size, target = held ? 2 * held : own_end + LOOK_AHEAD;
        size = target < left ? target : (size_t)left;
        if (!r3d_array_reserve(heap, &block->buffer, size + PADDING, 1))
            return r3d_no_memory;
        const char *failure =
            r3d_input_read(input, offset + held, block->buffer + held, size - held);
        if (failure)
            return failure;
        const size_t own = own_end < size ? own_end : size;
        start = index ? find_start(block->buffer, before, own) : 0;
        end = start < own ? find_start(block->buffer, held ? held : own, size) : start;
    }
    block->start = block->buffer + start;
    block->end = block->buffer + end;
    block->added_break = start < end && !r3d_is_break(block->end[-1]);
    if (block->added_break)
        *block->end++ = '\r';
    memset(block->end, 0, PADDING / 2);
    join_lines(block->start, block->end);
    return NULL;
}
