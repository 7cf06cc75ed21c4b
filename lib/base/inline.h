/* For a function that is fast only with its caller's constants and registers; and for one that is
 * fast only with registers of its own. */
#ifndef R3D_BASE_INLINE_H
#define R3D_BASE_INLINE_H

#ifdef _MSC_VER
#define INLINE static __forceinline
#define NOINLINE static __declspec(noinline)
#else
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#endif

#endif
