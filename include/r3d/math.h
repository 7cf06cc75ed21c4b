/* Vectors, matrices and quaternions: right-handed, +y up, column vectors, angles in radians.
 * They are doubles so that a model in map coordinates can be placed and viewed where it is.
 * Calls give the same bits on every system. Those that are inline are compiled with the app's own
 * flags, and so do that only if its compiler neither fuses operations nor computes in x87. */
#ifndef R3D_MATH_H
#define R3D_MATH_H

#include <math.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define R3D_PI 3.14159265358979323846

static inline double r3d_radians(double degrees) { return degrees * (R3D_PI / 180); }

/* For sin, cos, tan and atan2, whose last bits differ between C libraries. R3D_PI counts as
 * exactly half a turn. Within a turn, sines, cosines and angles are right to 1e-15. */
double r3d_sine(double radians);
double r3d_cosine(double radians);
double r3d_tangent(double radians);
/* The angle from +x to (x, y), from -R3D_PI to R3D_PI; 0 for (0, 0). */
double r3d_arctangent(double y, double x);

typedef struct r3d_vec3 {
    double x, y, z;
} r3d_vec3;

static inline r3d_vec3 r3d_vec3_make(double x, double y, double z) {
    const r3d_vec3 v = {x, y, z};
    return v;
}
static inline r3d_vec3 r3d_vec3_add(r3d_vec3 a, r3d_vec3 b) {
    return r3d_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline r3d_vec3 r3d_vec3_sub(r3d_vec3 a, r3d_vec3 b) {
    return r3d_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline r3d_vec3 r3d_vec3_scale(r3d_vec3 v, double s) {
    return r3d_vec3_make(v.x * s, v.y * s, v.z * s);
}
static inline double r3d_vec3_dot(r3d_vec3 a, r3d_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline r3d_vec3 r3d_vec3_cross(r3d_vec3 a, r3d_vec3 b) {
    return r3d_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double r3d_vec3_length(r3d_vec3 v) { return sqrt(r3d_vec3_dot(v, v)); }
/* The zero vector stays zero. */
static inline r3d_vec3 r3d_vec3_normalize(r3d_vec3 v) {
    const double length = r3d_vec3_length(v);
    return length > 0 ? r3d_vec3_scale(v, 1 / length) : v;
}

/* A rotation. All zeros count as no rotation, and other lengths as length 1. */
typedef struct r3d_quat {
    double x, y, z, w;
} r3d_quat;

/* Counter-clockwise, seen from the tip of `axis`. */
r3d_quat r3d_quat_axis_angle(r3d_vec3 axis, double angle);
/* Turns by b, then by a. */
r3d_quat r3d_quat_mul(r3d_quat a, r3d_quat b);
r3d_quat r3d_quat_normalize(r3d_quat q);
/* From a (t = 0) to b (t = 1) at a steady rate, the short way round. */
r3d_quat r3d_quat_slerp(r3d_quat a, r3d_quat b, double t);
r3d_vec3 r3d_quat_rotate(r3d_quat q, r3d_vec3 v);

/* Stored by columns: the translation is m[12], m[13], m[14]. All zeros count as the identity. */
typedef struct r3d_mat4 {
    double m[16];
} r3d_mat4;

r3d_mat4 r3d_mat4_identity(void);
r3d_mat4 r3d_mat4_translation(r3d_vec3 offset);
r3d_mat4 r3d_mat4_scaling(r3d_vec3 factors);
r3d_mat4 r3d_mat4_rotation(r3d_vec3 axis, double angle);
r3d_mat4 r3d_mat4_from_quat(r3d_quat q);
/* Applies b, then a. */
r3d_mat4 r3d_mat4_mul(r3d_mat4 a, r3d_mat4 b);
/* Inverts an affine matrix. Returns false, and leaves `inverse` alone, if it has no inverse. */
bool r3d_mat4_invert(r3d_mat4 matrix, r3d_mat4 *inverse);
/* From the world to a view that looks down -z. If `up` lies along the line of sight, another
 * axis stands in for it. */
r3d_mat4 r3d_mat4_look_at(r3d_vec3 eye, r3d_vec3 target, r3d_vec3 up);
/* Transform by an affine matrix, with and without its translation. */
r3d_vec3 r3d_mat4_point(r3d_mat4 matrix, r3d_vec3 point);
r3d_vec3 r3d_mat4_direction(r3d_mat4 matrix, r3d_vec3 direction);

/* An axis-aligned box. */
typedef struct r3d_box {
    r3d_vec3 low, high;
} r3d_box;

#ifdef __cplusplus
}
#endif
#endif
