/* stb_image: four or five decoders, no exported symbol, and only the load's memory. */
#include "image/stb.h"

#include "base/inline.h"
#include "image/header.h"

#include <string.h>

typedef struct stb_call {
    r3d_heap *heap;
    size_t largest_block; /* stops compressed data that swells past what its image can need */
    bool no_memory;
    r3d_bytes file;
    size_t position;
    uint32_t empty_reads;
} stb_call;

/* stb's hooks take no argument for this. It is set only during a call into stb. */
static THREAD_LOCAL stb_call *current;

/* New memory is zeroed: on a damaged file stb uses tables and returns pixels that it never set. */
static void *reallocate(void *block, size_t size) {
    const size_t held = r3d_heap_block_size(block);
    if (size > current->largest_block)
        return NULL;
    char *resized = r3d_heap_resize(current->heap, block, size, 1);
    current->no_memory |= !resized;
    if (resized && size > held)
        memset(resized + held, 0, size - held);
    return resized;
}

#define STBI_MALLOC(size) reallocate(NULL, size)
#define STBI_REALLOC(block, size) reallocate(block, size)
#define STBI_FREE(block) r3d_heap_free(current->heap, block)
#define STBI_ASSERT(condition) ((void)0)
#define STBI_ONLY_PNG
#ifndef R3D_HAVE_LIBJPEG
#define STBI_ONLY_JPEG
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_GIF
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
/* It is called for each byte of most PNGs. */
INLINE int stbi__paeth(int a, int b, int c);
#endif

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
/* On damaged files its arithmetic overflows, which spoils only their pixels. */
#if defined(__clang__)
#pragma clang attribute push(__attribute__((no_sanitize("shift", "signed-integer-overflow"))),     \
                             apply_to = function)
#endif
#include <stb_image.h>
#if defined(__clang__)
#pragma clang attribute pop
#endif

/* stb makes up zeros past the end of a file. Only through these does that show. */
static int read_bytes(void *user, char *data, int size) {
    stb_call *s = user;
    const size_t left = s->file.size - s->position;
    const size_t count = (size_t)size < left ? (size_t)size : left;
    memcpy(data, (const char *)s->file.data + s->position, count);
    s->position += count;
    s->empty_reads += count == 0 && size > 0;
    return (int)count;
}

static void skip_bytes(void *user, int count) {
    stb_call *s = user;
    const size_t left = s->file.size - s->position;
    s->position += (size_t)count < left ? (size_t)count : left;
}

static int is_at_end(void *user) {
    const stb_call *s = user;
    return s->position == s->file.size;
}

enum { TABLES = 1 << 20 };

r3d_status r3d_stb_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    const uint64_t needed = 16 * ((uint64_t)pixels->width + 32) * (pixels->height + 32) +
                            2 * (uint64_t)file.size + TABLES;
    stb_call s = {
        .heap = heap, .largest_block = needed < SIZE_MAX ? (size_t)needed : SIZE_MAX, .file = file};
    int width = 0, height = 0, channels;
    /* Spelt out, so that the compiler drops some of stb's code for grey output. */
    const int wanted = pixels->channels == 3 ? 3 : 4;
    current = &s;
    pixels->bytes = stbi_load_from_callbacks(&callbacks, &s, &width, &height, &channels, wanted);
    current = NULL;
    if (s.no_memory)
        return R3D_ERROR_MEMORY;
    if (s.empty_reads)
        return r3d_image_damaged("it is cut short", error);
    if (!pixels->bytes || (uint32_t)width != pixels->width || (uint32_t)height != pixels->height)
        return r3d_image_damaged("it cannot be decoded", error);
    return R3D_OK;
}
