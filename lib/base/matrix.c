#include "base/matrix.h"

const char *r3d_matrix_fault(const r3d_mat4 *matrix) {
    const double *m = matrix->m;
    bool zero = true;
    for (size_t i = 0; i < 16; i++) {
        if (!isfinite(m[i]))
            return "holds a NaN or an infinity";
        zero &= m[i] == 0;
    }
    if (!zero && (m[3] != 0 || m[7] != 0 || m[11] != 0 || fabs(m[15] - 1) > 1e-6))
        return "is not affine: m[3], m[7], m[11] and m[15] must be 0, 0, 0 and 1";
    return NULL;
}
