#include "base/matrix.h"

const r3d_mat4 *r3d_matrix_or_identity(const r3d_mat4 *matrix) {
    static const r3d_mat4 identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    for (size_t i = 16; i-- > 0;)
        if (matrix->m[i] != 0)
            return matrix;
    return &identity;
}

void r3d_matrix_mul(r3d_mat4 *restrict product, const r3d_mat4 *a, const r3d_mat4 *b) {
    const double *left = r3d_matrix_or_identity(a)->m, *right = r3d_matrix_or_identity(b)->m;
    for (size_t first = 0; first < 16; first += 4)
        for (size_t row = 0; row < 4; row++)
            product->m[first + row] = left[row] * right[first] + left[4 + row] * right[first + 1] +
                                      left[8 + row] * right[first + 2] +
                                      left[12 + row] * right[first + 3];
}

const char *r3d_matrix_fault(const r3d_mat4 *matrix) {
    const double *m = r3d_matrix_or_identity(matrix)->m;
    /* Times 0, what is not finite is a NaN. */
    double zero = 0;
    for (size_t i = 0; i < 4; i++)
        zero += (m[i] * 0 + m[4 + i] * 0) + (m[8 + i] * 0 + m[12 + i] * 0);
    if (zero != 0)
        return "holds a NaN or an infinity";
    if (m[3] != 0 || m[7] != 0 || m[11] != 0 || fabs(m[15] - 1) > 1e-6)
        return "is not affine: m[3], m[7], m[11] and m[15] must be 0, 0, 0 and 1";
    return NULL;
}
