/* programs.c defines the macros of a variant before this. */
#if DERIVATIVES
#extension GL_OES_standard_derivatives : enable
#endif

#if HIGHP && defined(GL_FRAGMENT_PRECISION_HIGH)
precision highp float;
#define TINY 1e-20
#define LEAST_ROUGHNESS 0.0525
#else
precision mediump float;
#define TINY 1e-4
#define LEAST_ROUGHNESS 0.09
#endif
