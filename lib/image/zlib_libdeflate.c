#include "image/zlib.h"

#include <libdeflate.h>

enum { FASTEST = 1 };

uint8_t *r3d_zlib_compress(r3d_arena *arena, uint8_t *bytes, size_t size, size_t *packed_size) {
    /* Its tables come from malloc: libdeflate's only allocator hook is one for the process. */
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST);
    if (!compressor)
        return NULL;
    const size_t room = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = r3d_arena_alloc(arena, room, 1);
    if (packed)
        *packed_size = libdeflate_zlib_compress(compressor, bytes, size, packed, room);
    libdeflate_free_compressor(compressor);
    return packed;
}

uint32_t r3d_zlib_crc(uint8_t *bytes, size_t size) { return libdeflate_crc32(0, bytes, size); }
