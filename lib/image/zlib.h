/* The compressor behind PNG files: libdeflate or stb, whichever the build has. */
#ifndef R3D_IMAGE_ZLIB_H
#define R3D_IMAGE_ZLIB_H

#include "base/arena.h"

/* Returns a zlib stream of `*packed_size` bytes in the arena, or NULL if memory ran out. `bytes`
 * is not changed, and `size` is below 1.1e9. */
uint8_t *r3d_zlib_compress(r3d_arena *arena, uint8_t *bytes, size_t size, size_t *packed_size);

uint32_t r3d_zlib_crc(uint8_t *bytes, size_t size);

#endif
