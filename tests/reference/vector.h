/* The reference's own arithmetic, so that a fault in r3d/math.h cannot cancel out. */
#ifndef TESTS_REFERENCE_VECTOR_H
#define TESTS_REFERENCE_VECTOR_H

#include <r3d/base.h>
#include <r3d/math.h>

/* A vector is a position, a direction, or red, green and blue. */
static inline r3d_vec3 rgb(r3d_color c) { return (r3d_vec3){c.r, c.g, c.b}; }

static inline r3d_vec3 plus(r3d_vec3 a, r3d_vec3 b) {
    return (r3d_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline r3d_vec3 minus(r3d_vec3 a, r3d_vec3 b) {
    return (r3d_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline r3d_vec3 times(r3d_vec3 v, double s) { return (r3d_vec3){v.x * s, v.y * s, v.z * s}; }
static inline r3d_vec3 product(r3d_vec3 a, r3d_vec3 b) {
    return (r3d_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}
static inline double dot(r3d_vec3 a, r3d_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline r3d_vec3 cross(r3d_vec3 a, r3d_vec3 b) {
    return (r3d_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline r3d_vec3 unit(r3d_vec3 v) {
    return dot(v, v) > 0 ? times(v, 1 / sqrt(dot(v, v))) : v;
}
/* weights.x * a + weights.y * b + weights.z * c */
static inline r3d_vec3 combine(r3d_vec3 weights, r3d_vec3 a, r3d_vec3 b, r3d_vec3 c) {
    return plus(times(a, weights.x), plus(times(b, weights.y), times(c, weights.z)));
}

static inline double least(double a, double b) { return a < b ? a : b; }
static inline double most(double a, double b) { return a > b ? a : b; }
static inline double between(double value, double low, double high) {
    return least(most(value, low), high);
}

#endif
