/* Hashing, with the same result on every compiler. */
#ifndef R3D_BASE_HASH_H
#define R3D_BASE_HASH_H

#include <stdint.h>
#include <string.h>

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

static inline uint64_t r3d_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t r3d_hash_floats(float x, float y, float z) {
    const uint64_t hash = r3d_hash_step(1, r3d_float_bits(x) | r3d_float_bits(y) << 32);
    return r3d_hash_step(r3d_hash_step(hash, r3d_float_bits(z)), 0);
}

/* The slots, a power of two, that keep a table of `count` entries at most half full. */
static inline size_t r3d_hash_slots(size_t count) {
    size_t slots = 16;
    while (slots < 2 * count)
        slots *= 2;
    return slots;
}

#endif
