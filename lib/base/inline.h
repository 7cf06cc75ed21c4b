/* For a function that is fast only with its caller's constants and registers. */
#ifndef R3D_BASE_INLINE_H
#define R3D_BASE_INLINE_H

#ifdef _MSC_VER
#define INLINE static __forceinline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#endif
