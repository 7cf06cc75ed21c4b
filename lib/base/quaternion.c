/* The rotations of r3d/math.h. */
#include "base/matrix.h"

r3d_quat r3d_quat_normalize(r3d_quat q) {
    const double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (length == 0)
        return (r3d_quat){.w = 1};
    return (r3d_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

r3d_quat r3d_quat_axis_angle(r3d_vec3 axis, double angle) {
    const r3d_vec3 v = r3d_vec3_scale(r3d_vec3_normalize(axis), r3d_sine(angle / 2));
    return r3d_quat_normalize((r3d_quat){v.x, v.y, v.z, r3d_cosine(angle / 2)});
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
    const double angle = 2 * r3d_arctangent(r3d_vec3_length(axis), fabs(step.w));
    return r3d_quat_mul(r3d_quat_axis_angle(axis, angle * t), a);
}

r3d_vec3 r3d_quat_rotate(r3d_quat q, r3d_vec3 v) {
    q = r3d_quat_normalize(q);
    const r3d_vec3 axis = {q.x, q.y, q.z};
    const r3d_vec3 side = r3d_vec3_scale(r3d_vec3_cross(axis, v), 2);
    return r3d_vec3_add(r3d_vec3_add_scaled(v, side, q.w), r3d_vec3_cross(axis, side));
}

r3d_mat4 r3d_mat4_from_quat(r3d_quat q) {
    return r3d_matrix_from_columns(r3d_quat_rotate(q, (r3d_vec3){.x = 1}),
                                   r3d_quat_rotate(q, (r3d_vec3){.y = 1}),
                                   r3d_quat_rotate(q, (r3d_vec3){.z = 1}), (r3d_vec3){0, 0, 0});
}

r3d_mat4 r3d_mat4_rotation(r3d_vec3 axis, double angle) {
    return r3d_mat4_from_quat(r3d_quat_axis_angle(axis, angle));
}
