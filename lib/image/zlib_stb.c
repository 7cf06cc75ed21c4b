#include "image/zlib.h"

#include <setjmp.h>
#include <string.h>

/* stb's allocator takes no context and must not fail, so for the length of one call the thread
 * holds the arena and a way out. */
typedef struct compression {
    r3d_arena *arena;
    jmp_buf out_of_memory;
} compression;

#ifdef _MSC_VER
static __declspec(thread) compression *current;
#else
static _Thread_local compression *current;
#endif

static void *grow(const void *block, size_t old_size, size_t new_size) {
    void *grown = r3d_arena_alloc(current->arena, new_size, 1);
    if (!grown)
        longjmp(current->out_of_memory, 1);
    return block ? memcpy(grown, block, old_size) : grown;
}

#define STBIW_MALLOC(size) grow(NULL, 0, size)
#define STBIW_REALLOC_SIZED grow
#define STBIW_FREE(block) ((void)(block))
#define STBIW_ASSERT(condition) ((void)0)
#define STBIWDEF static inline
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

enum { FASTEST = 5 };

uint8_t *r3d_zlib_compress(r3d_arena *arena, uint8_t *bytes, size_t size, size_t *packed_size) {
    compression self = {.arena = arena};
    current = &self;
    if (setjmp(self.out_of_memory)) {
        current = NULL;
        return NULL;
    }
    int length = 0;
    uint8_t *packed = stbi_zlib_compress(bytes, (int)size, &length, FASTEST);
    current = NULL;
    *packed_size = (size_t)length;
    return packed;
}

uint32_t r3d_zlib_crc(uint8_t *bytes, size_t size) { return stbiw__crc32(bytes, (int)size); }
