/* The matrices of r3d/math.h. */
#include "r3d/math.h"

#include "base/matrix.h"

/* The matrix with these rows that takes `origin` to zero. */
static r3d_mat4 from_rows(r3d_vec3 x, r3d_vec3 y, r3d_vec3 z, r3d_vec3 origin) {
    return r3d_matrix_from_columns(
        (r3d_vec3){x.x, y.x, z.x}, (r3d_vec3){x.y, y.y, z.y}, (r3d_vec3){x.z, y.z, z.z},
        (r3d_vec3){-r3d_vec3_dot(x, origin), -r3d_vec3_dot(y, origin), -r3d_vec3_dot(z, origin)});
}

r3d_mat4 r3d_mat4_identity(void) { return r3d_mat4_scaling((r3d_vec3){1, 1, 1}); }

r3d_mat4 r3d_mat4_translation(r3d_vec3 offset) {
    return r3d_matrix_from_columns((r3d_vec3){.x = 1}, (r3d_vec3){.y = 1}, (r3d_vec3){.z = 1},
                                   offset);
}

r3d_mat4 r3d_mat4_scaling(r3d_vec3 factors) {
    return (r3d_mat4){{[0] = factors.x, [5] = factors.y, [10] = factors.z, [15] = 1}};
}

r3d_mat4 r3d_mat4_mul(r3d_mat4 a, r3d_mat4 b) {
    r3d_mat4 product;
    r3d_matrix_mul(&product, &a, &b);
    return product;
}

bool r3d_mat4_invert(r3d_mat4 matrix, r3d_mat4 *inverse) {
    const r3d_mat4 *m = r3d_matrix_or_identity(&matrix);
    const r3d_vec3 x = r3d_matrix_column(m, 0), y = r3d_matrix_column(m, 1),
                   z = r3d_matrix_column(m, 2);
    const double scale = 1 / r3d_matrix_determinant(m);
    if (!inverse || !isfinite(scale) || scale == 0)
        return false;
    *inverse = from_rows(r3d_vec3_scale(r3d_vec3_cross(y, z), scale),
                         r3d_vec3_scale(r3d_vec3_cross(z, x), scale),
                         r3d_vec3_scale(r3d_vec3_cross(x, y), scale), r3d_matrix_column(m, 3));
    return true;
}

r3d_mat4 r3d_mat4_look_at(r3d_vec3 eye, r3d_vec3 target, r3d_vec3 up) {
    const r3d_vec3 back = r3d_vec3_normalize(r3d_vec3_sub(eye, target));
    r3d_vec3 right = r3d_vec3_cross(r3d_vec3_normalize(up), back);
    if (r3d_vec3_length(right) < 1e-9) {
        /* As if the camera had tilted there from the front: +x stays on the right. */
        const r3d_vec3 axis = fabs(back.x) < 0.9 ? (r3d_vec3){.x = 1} : (r3d_vec3){.z = -back.x};
        right = r3d_vec3_sub(axis, r3d_vec3_scale(back, r3d_vec3_dot(axis, back)));
    }
    right = r3d_vec3_normalize(right);
    return from_rows(right, r3d_vec3_cross(back, right), back, eye);
}

r3d_vec3 r3d_mat4_direction(r3d_mat4 matrix, r3d_vec3 direction) {
    const r3d_mat4 *m = r3d_matrix_or_identity(&matrix);
    return r3d_vec3_add(r3d_vec3_add(r3d_vec3_scale(r3d_matrix_column(m, 0), direction.x),
                                     r3d_vec3_scale(r3d_matrix_column(m, 1), direction.y)),
                        r3d_vec3_scale(r3d_matrix_column(m, 2), direction.z));
}

r3d_vec3 r3d_mat4_point(r3d_mat4 matrix, r3d_vec3 point) {
    return r3d_matrix_point(r3d_matrix_or_identity(&matrix), point);
}
