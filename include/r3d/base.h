/* Errors, colours, and the hooks through which the host owns memory and threads.
 *
 * Throughout r3d: NULL options and zero fields mean the default, paths and names are UTF-8, and
 * every `r3d_error *` may be NULL. The library never prints, aborts or exits. */
#ifndef R3D_BASE_H
#define R3D_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define R3D_VERSION "0.2.0"

/* No index. */
#define R3D_NONE UINT32_MAX
/* Every index. It differs from R3D_NONE, so that a name that was not found stands for none. */
#define R3D_ANY (UINT32_MAX - 1)

typedef enum r3d_status {
    R3D_OK = 0,
    R3D_ERROR_ARGUMENT,    /* the caller passed something unusable */
    R3D_ERROR_MEMORY,      /* an allocation failed */
    R3D_ERROR_FILE,        /* a file could not be read or written */
    R3D_ERROR_FORMAT,      /* a file is not what it should be */
    R3D_ERROR_LIMIT,       /* the input is past a stated limit */
    R3D_ERROR_CANCELLED,   /* the progress callback said stop */
    R3D_ERROR_UNSUPPORTED, /* this build, processor or backend cannot do it */
    R3D_ERROR_BACKEND      /* a backend, or the system behind it, failed */
} r3d_status;

/* Written only when a call fails. */
typedef struct r3d_error {
    r3d_status code;
    char message[512]; /* one sentence of printable UTF-8, with file and line where there is one */
} r3d_error;

#if defined(__MINGW32__) && !defined(__clang__)
#define R3D_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define R3D_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define R3D_PRINTF(text, first)
#endif

/* Fills in `error` and returns `code`, for backends and hooks. Control characters and invalid
 * UTF-8 in the message become '?'. */
r3d_status r3d_error_set(r3d_error *error, r3d_status code, const char *format, ...)
    R3D_PRINTF(3, 4);

/* Display values from 0 to 1, with no gamma step. */
typedef struct r3d_color {
    float r, g, b;
} r3d_color;

/* From 0xRRGGBB. */
static inline r3d_color r3d_color_hex(uint32_t rgb) {
    const r3d_color color = {(float)(rgb >> 16 & 255) / 255, (float)(rgb >> 8 & 255) / 255,
                             (float)(rgb & 255) / 255};
    return color;
}

/* The host's allocator. Default: the C library's. */
typedef struct r3d_allocator {
    /* Like realloc: `block` is NULL for a new one, a `new_size` of 0 frees it, and failure returns
     * NULL and leaves it as it was. Blocks are aligned as malloc's are. It may be called on a
     * worker thread, but one load, renderer or backend never calls it on two at once. */
    void *(*reallocate)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} r3d_allocator;

/* Writes a file as r3d writes its pictures: a failure, or a signal that ends the process, leaves
 * the old file as it was and nothing else. For bytes that were encoded earlier, or on another
 * thread. */
r3d_status r3d_file_save(const char *path, const void *bytes, size_t size, r3d_allocator allocator,
                         r3d_error *error);

/* How work is spread. Results are the same bytes whatever is set here. */
typedef struct r3d_threads {
    /* Threads at work, the caller's included; 1 starts none. At most R3D_MAX_THREADS. Default: the
     * cores that the affinity mask and the container's CPU quota allow. */
    uint32_t count;
    /* The host's own pool, in place of r3d's. It must call task(context, i) once for each i below
     * `count`, in any order on any threads, and return when all have returned. */
    void (*parallel_for)(void *user, uint32_t count, void (*task)(void *context, uint32_t i),
                         void *context);
    void *user;
} r3d_threads;

#define R3D_MAX_THREADS 256

/* Instruction sets. All give the same bytes. */
typedef enum r3d_simd {
    R3D_SIMD_AUTO = 0, /* the fastest that the processor has */
    R3D_SIMD_SCALAR,
    R3D_SIMD_SSE2,
    R3D_SIMD_AVX2,
    R3D_SIMD_AVX512,
    R3D_SIMD_NEON,
    R3D_SIMD_COUNT
} r3d_simd;

/* "auto", "scalar", "sse2", "avx2", "avx512" or "neon". */
const char *r3d_simd_name(r3d_simd simd);
bool r3d_simd_available(r3d_simd simd);

#ifdef __cplusplus
}
#endif
#endif
