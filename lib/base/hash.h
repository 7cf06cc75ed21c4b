/* Hashing, with the same result on every compiler. */
#ifndef R3D_BASE_HASH_H
#define R3D_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* Mixes one word in. The low 32 bits of the result depend on all of it. */
static inline uint64_t r3d_hash_step(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static inline uint64_t r3d_hash_bytes(const void *data, size_t size) {
    const char *bytes = data;
    uint64_t hash = size, word;
    for (; size >= 8; size -= 8, bytes += 8) {
        memcpy(&word, bytes, 8);
        hash = r3d_hash_step(hash, word);
    }
    word = 0;
    memcpy(&word, bytes, size);
    return r3d_hash_step(hash, word);
}

static inline uint64_t r3d_hash_floats(float x, float y, float z) {
    const float values[3] = {x, y, z};
    uint32_t bits[3];
    memcpy(bits, values, sizeof bits);
    const uint64_t hash = r3d_hash_step(1, bits[0] | (uint64_t)bits[1] << 32);
    return r3d_hash_step(r3d_hash_step(hash, bits[2]), 0);
}

#endif
