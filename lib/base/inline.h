/* For a function that is fast only with its caller's constants and registers; and for one that is
 * fast only with registers of its own. */
#ifndef R3D_BASE_INLINE_H
#define R3D_BASE_INLINE_H

#ifdef _MSC_VER
#define INLINE static __forceinline
#define NOINLINE static __declspec(noinline)
#elif defined(R3D_FOR_SIZE) /* the scalar kernels, where all processors have vectors */
#define INLINE static inline
#define NOINLINE static __attribute__((noinline))
#else
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#endif

/* A function that few frames call, and which is compiled for size. */
#if defined(__GNUC__)
#define SELDOM __attribute__((cold)) NOINLINE
#else
#define SELDOM NOINLINE
#endif

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

/* States what the caller ensures, for the compiler and the analyzer. UBSan checks it. */
#ifdef _MSC_VER
#define ASSUME(condition) __assume(condition)
#else
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#endif

/* Before a short loop that is not worth a copy for each turn. */
#if defined(__GNUC__) && !defined(__clang__)
#define ROLLED _Pragma("GCC unroll 1")
#else
#define ROLLED
#endif

#endif
