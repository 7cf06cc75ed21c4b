/* Numbers and signatures in binary files. */
#ifndef R3D_BASE_BYTES_H
#define R3D_BASE_BYTES_H

#include "r3d/image.h"

#include <string.h>

static inline uint32_t r3d_little_endian_16(const void *data) {
    const uint8_t *b = data;
    return b[0] | (uint32_t)b[1] << 8;
}

static inline uint32_t r3d_little_endian(const void *data) {
    const uint8_t *b = data;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline uint64_t r3d_little_endian_64(const void *data) {
    return r3d_little_endian(data) | (uint64_t)r3d_little_endian((const char *)data + 4) << 32;
}

static inline uint32_t r3d_big_endian(const void *data) {
    const uint8_t *b = data;
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static inline float r3d_float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Whether the file has these `length` bytes at `offset`. */
static inline bool r3d_bytes_match(r3d_bytes file, size_t offset, const char *expected,
                                   size_t length) {
    return file.size >= offset + length &&
           memcmp((const char *)file.data + offset, expected, length) == 0;
}

#endif
