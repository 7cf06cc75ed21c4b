#include "r3d/math.h"

#include "base/matrix.h"

#include <stdint.h>

r3d_quat r3d_quat_normalize(r3d_quat q) {
    const double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (length == 0)
        return (r3d_quat){.w = 1};
    return (r3d_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

r3d_quat r3d_quat_axis_angle(r3d_vec3 axis, double angle) {
    const r3d_vec3 v = r3d_vec3_scale(r3d_vec3_normalize(axis), sin(angle / 2));
    return r3d_quat_normalize((r3d_quat){v.x, v.y, v.z, cos(angle / 2)});
}

r3d_quat r3d_quat_mul(r3d_quat a, r3d_quat b) {
    a = r3d_quat_normalize(a);
    b = r3d_quat_normalize(b);
    return (r3d_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

r3d_quat r3d_quat_slerp(r3d_quat a, r3d_quat b, double t) {
    const r3d_quat step = r3d_quat_mul(b, (r3d_quat){-a.x, -a.y, -a.z, a.w});
    const r3d_vec3 axis = r3d_vec3_scale((r3d_vec3){step.x, step.y, step.z}, step.w < 0 ? -1 : 1);
    const double angle = 2 * atan2(r3d_vec3_length(axis), fabs(step.w));
    return r3d_quat_mul(r3d_quat_axis_angle(axis, angle * t), a);
}

r3d_vec3 r3d_quat_rotate(r3d_quat q, r3d_vec3 v) {
    q = r3d_quat_normalize(q);
    const r3d_vec3 axis = {q.x, q.y, q.z};
    const r3d_vec3 side = r3d_vec3_scale(r3d_vec3_cross(axis, v), 2);
    return r3d_vec3_add(r3d_vec3_add(v, r3d_vec3_scale(side, q.w)), r3d_vec3_cross(axis, side));
}

static r3d_mat4 from_columns(r3d_vec3 x, r3d_vec3 y, r3d_vec3 z, r3d_vec3 offset) {
    return (r3d_mat4){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, offset.x, offset.y, offset.z, 1}};
}

/* The matrix with these rows that takes `origin` to zero. */
static r3d_mat4 from_rows(r3d_vec3 x, r3d_vec3 y, r3d_vec3 z, r3d_vec3 origin) {
    return from_columns(
        (r3d_vec3){x.x, y.x, z.x}, (r3d_vec3){x.y, y.y, z.y}, (r3d_vec3){x.z, y.z, z.z},
        (r3d_vec3){-r3d_vec3_dot(x, origin), -r3d_vec3_dot(y, origin), -r3d_vec3_dot(z, origin)});
}

static r3d_mat4 or_identity(r3d_mat4 matrix) {
    if (matrix.m[15] != 0)
        return matrix;
    for (uint32_t i = 0; i < 15; i++)
        if (matrix.m[i] != 0)
            return matrix;
    return r3d_mat4_identity();
}

r3d_mat4 r3d_mat4_identity(void) { return r3d_mat4_scaling((r3d_vec3){1, 1, 1}); }

r3d_mat4 r3d_mat4_translation(r3d_vec3 offset) {
    return from_columns((r3d_vec3){.x = 1}, (r3d_vec3){.y = 1}, (r3d_vec3){.z = 1}, offset);
}

r3d_mat4 r3d_mat4_scaling(r3d_vec3 factors) {
    return (r3d_mat4){{[0] = factors.x, [5] = factors.y, [10] = factors.z, [15] = 1}};
}

r3d_mat4 r3d_mat4_from_quat(r3d_quat q) {
    return from_columns(r3d_quat_rotate(q, (r3d_vec3){.x = 1}),
                        r3d_quat_rotate(q, (r3d_vec3){.y = 1}),
                        r3d_quat_rotate(q, (r3d_vec3){.z = 1}), (r3d_vec3){0, 0, 0});
}

r3d_mat4 r3d_mat4_rotation(r3d_vec3 axis, double angle) {
    return r3d_mat4_from_quat(r3d_quat_axis_angle(axis, angle));
}

r3d_mat4 r3d_mat4_mul(r3d_mat4 a, r3d_mat4 b) {
    a = or_identity(a);
    b = or_identity(b);
    r3d_mat4 product;
    for (uint32_t first = 0; first < 16; first += 4)
        for (uint32_t row = 0; row < 4; row++)
            product.m[first + row] = a.m[row] * b.m[first] + a.m[4 + row] * b.m[first + 1] +
                                     a.m[8 + row] * b.m[first + 2] + a.m[12 + row] * b.m[first + 3];
    return product;
}

bool r3d_mat4_invert(r3d_mat4 matrix, r3d_mat4 *inverse) {
    matrix = or_identity(matrix);
    const r3d_vec3 x = r3d_matrix_column(&matrix, 0), y = r3d_matrix_column(&matrix, 1),
                   z = r3d_matrix_column(&matrix, 2);
    const double scale = 1 / r3d_matrix_determinant(&matrix);
    if (!inverse || !isfinite(scale) || scale == 0)
        return false;
    *inverse = from_rows(
        r3d_vec3_scale(r3d_vec3_cross(y, z), scale), r3d_vec3_scale(r3d_vec3_cross(z, x), scale),
        r3d_vec3_scale(r3d_vec3_cross(x, y), scale), r3d_matrix_column(&matrix, 3));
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
    matrix = or_identity(matrix);
    return r3d_vec3_add(r3d_vec3_add(r3d_vec3_scale(r3d_matrix_column(&matrix, 0), direction.x),
                                     r3d_vec3_scale(r3d_matrix_column(&matrix, 1), direction.y)),
                        r3d_vec3_scale(r3d_matrix_column(&matrix, 2), direction.z));
}

r3d_vec3 r3d_mat4_point(r3d_mat4 matrix, r3d_vec3 point) {
    matrix = or_identity(matrix);
    return r3d_matrix_point(&matrix, point);
}
