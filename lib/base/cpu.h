/* Which instruction sets this build and this processor have. */
#ifndef R3D_BASE_CPU_H
#define R3D_BASE_CPU_H

#include "r3d/base.h"

#if defined(__x86_64__) || defined(_M_X64) || defined(__i386__) || defined(_M_IX86)
#define R3D_X86 1
#ifdef _MSC_VER
#include <xmmintrin.h>
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define R3D_ARM64 1
#endif

/* A kernel source is compiled once per instruction set, and exports one function, name_<set>.
 * These declare them all, and make a table of them that r3d_simd indexes. */
#if defined(R3D_X86)
#define R3D_KERNEL_NAMES(name) name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define R3D_KERNEL_TABLE(name)                                                                     \
    { NULL, R3D_KERNEL_NAMES(name), NULL }
#elif defined(R3D_ARM64)
#define R3D_KERNEL_NAMES(name) name##_scalar, name##_neon
#define R3D_KERNEL_TABLE(name)                                                                     \
    { NULL, name##_scalar, NULL, NULL, NULL, name##_neon }
#else
#define R3D_KERNEL_NAMES(name) name##_scalar
#define R3D_KERNEL_TABLE(name)                                                                     \
    { NULL, name##_scalar, NULL, NULL, NULL, NULL }
#endif

/* For a kernel that waits on memory: vectors wider than AVX2's would only make an app larger. */
#if defined(R3D_X86)
#define R3D_NARROW_KERNEL_TABLE(name)                                                              \
    { NULL, name##_scalar, name##_sse2, name##_avx2, name##_avx2, NULL }
#else
#define R3D_NARROW_KERNEL_TABLE R3D_KERNEL_TABLE
#endif

/* Asks for memory to be brought into the cache ahead of its use. */
static inline void r3d_prefetch(const void *address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
    /* Without this, gcc takes a function that only prefetches for one that does nothing. */
    __asm__ volatile("");
#elif defined(R3D_X86)
    _mm_prefetch(address, _MM_HINT_T0);
#else
    (void)address;
#endif
}

/* The same, and takes it from any other core that has read it. */
static inline void r3d_prefetch_to_write(void *address) {
#if defined(__GNUC__)
    __builtin_prefetch(address, 1);
    __asm__ volatile("");
#else
    r3d_prefetch(address);
#endif
}

static inline void r3d_prefetch_bytes(const void *start, size_t size) {
    for (size_t i = 0; i < size; i += 64)
        r3d_prefetch((const char *)start + i);
}

/* Resolves R3D_SIMD_AUTO, or refuses a set that is not available. */
r3d_status r3d_simd_choose(r3d_simd wanted, r3d_simd *chosen, r3d_error *error);

#endif
