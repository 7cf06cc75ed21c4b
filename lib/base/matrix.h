/* Additions to r3d/math.h. Unlike its calls, these take all zeros for the identity only where they
 * say so. */
#ifndef R3D_BASE_MATRIX_H
#define R3D_BASE_MATRIX_H

#include "r3d/math.h"

#include <stddef.h>

static inline r3d_vec3 r3d_vec3_load(const float v[3]) { return (r3d_vec3){v[0], v[1], v[2]}; }

static inline r3d_vec3 r3d_vec3_add_scaled(r3d_vec3 start, r3d_vec3 direction, double length) {
    return r3d_vec3_add(start, r3d_vec3_scale(direction, length));
}

static inline r3d_mat4 r3d_matrix_from_columns(r3d_vec3 x, r3d_vec3 y, r3d_vec3 z,
                                               r3d_vec3 offset) {
    return (r3d_mat4){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, offset.x, offset.y, offset.z, 1}};
}

static inline r3d_vec3 r3d_matrix_column(const r3d_mat4 *matrix, size_t index) {
    const double *m = matrix->m + 4 * index;
    return (r3d_vec3){m[0], m[1], m[2]};
}

static inline r3d_vec3 r3d_matrix_point(const r3d_mat4 *matrix, r3d_vec3 p) {
    const double *m = matrix->m;
    return (r3d_vec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                      m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                      m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

/* By the transpose: what measures a direction before the matrix as `along` does after it. */
static inline r3d_vec3 r3d_matrix_pull_back(const r3d_mat4 *matrix, r3d_vec3 along) {
    return (r3d_vec3){r3d_vec3_dot(along, r3d_matrix_column(matrix, 0)),
                      r3d_vec3_dot(along, r3d_matrix_column(matrix, 1)),
                      r3d_vec3_dot(along, r3d_matrix_column(matrix, 2))};
}

/* Of an affine matrix. It is below 0 if the matrix mirrors. */
static inline double r3d_matrix_determinant(const r3d_mat4 *matrix) {
    return r3d_vec3_dot(r3d_matrix_column(matrix, 0),
                        r3d_vec3_cross(r3d_matrix_column(matrix, 1), r3d_matrix_column(matrix, 2)));
}

/* Whether each axis of the result depends on one axis alone, so that a tight box stays tight. */
static inline bool r3d_matrix_keeps_axes(const r3d_mat4 *matrix) {
    bool keeps = true;
    for (const double *row = matrix->m; row < matrix->m + 3; row++)
        keeps &= (row[0] != 0) + (row[4] != 0) + (row[8] != 0) <= 1;
    return keeps;
}

/* The matrix itself; or for all zeros, the identity. */
const r3d_mat4 *r3d_matrix_or_identity(const r3d_mat4 *matrix);
/* As r3d_mat4_mul, all zeros included, with no copying. `product` is neither of the others. */
void r3d_matrix_mul(r3d_mat4 *restrict product, const r3d_mat4 *a, const r3d_mat4 *b);

/* NULL for a caller's matrix that is affine or all zeros; else the end of a sentence about it. */
const char *r3d_matrix_fault(const r3d_mat4 *matrix);

#endif
