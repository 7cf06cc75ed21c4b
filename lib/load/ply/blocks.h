/* Cuts what follows the header into blocks of whole records, which any thread can then decode. */
#ifndef R3D_LOAD_PLY_BLOCKS_H
#define R3D_LOAD_PLY_BLOCKS_H

#include "load/ply/header.h"
#include "load/text_block.h"

typedef struct r3d_ply_block {
    r3d_text_block bytes;
    uint64_t first, count;           /* records */
    uint64_t first_line, line_count; /* of text */
    const char *failure;             /* for r3d_check_read */
} r3d_ply_block;

/* Set the first three, with `input` from the header's end on, and zero the rest. */
typedef struct r3d_ply_cutter {
    r3d_loader *loader;
    const r3d_ply_header *header;
    r3d_input input;
    uint64_t records, lines, offset; /* what the blocks so far hold */
    uint32_t text_blocks;
} r3d_ply_cutter;

/* Fills up to `most` blocks, reusing their buffers, and returns how many. That is 0 after the last
 * record, and if the file ends too soon, which fails the load. */
uint32_t r3d_ply_next_blocks(r3d_ply_cutter *cutter, r3d_ply_block *blocks, uint32_t most);

/* The element that has a record; NULL past the last. */
const r3d_ply_element *r3d_ply_element_of(const r3d_ply_header *header, uint64_t record);

/* Moves past any empty lines and comments. False at the end of the block. */
static inline bool r3d_ply_find_record(r3d_scanner *scanner, const char *end) {
    while (scanner->at < end && (int8_t)*scanner->at <= '#' && !r3d_has_word(scanner))
        r3d_scan_next_line(scanner);
    return scanner->at < end;
}

INLINE uint64_t r3d_ply_bits(const uint8_t *at, size_t size, bool big_end_first) {
    if (size == 8)
        return big_end_first ? (uint64_t)r3d_big_endian(at) << 32 | r3d_big_endian(at + 4)
                             : r3d_little_endian_64(at);
    if (size == 4)
        return big_end_first ? r3d_big_endian(at) : r3d_little_endian(at);
    return big_end_first ? (uint32_t)at[0] << 8 | at[1] : r3d_little_endian_16(at);
}

/* The common types come first. */
INLINE double r3d_ply_value(const uint8_t *at, r3d_ply_type type, bool big_end_first) {
    if (type == R3D_PLY_FLOAT32)
        return r3d_float_of_bits((uint32_t)r3d_ply_bits(at, 4, big_end_first));
    if (type == R3D_PLY_INT32)
        return (int32_t)r3d_ply_bits(at, 4, big_end_first);
    if (type <= R3D_PLY_UINT8)
        return type == R3D_PLY_INT8 ? (int8_t)*at : *at;
    const uint64_t bits = r3d_ply_bits(at, r3d_ply_size(type), big_end_first);
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    return type == R3D_PLY_FLOAT64  ? wide
           : type == R3D_PLY_INT16  ? (int16_t)bits
           : type == R3D_PLY_UINT64 ? (double)bits
                                    : (double)(int64_t)bits;
}

#endif
