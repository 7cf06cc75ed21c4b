#include "support/support.h"

static void assert_same(r3d_vec3 a, r3d_vec3 b) {
    assert_near(r3d_vec3_length(r3d_vec3_sub(a, b)), 0, 1e-9);
}

static void a_quarter_turn_about_z_takes_x_to_y(void **state) {
    const r3d_vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 5};
    assert_same(r3d_quat_rotate(r3d_quat_axis_angle(z, r3d_radians(90)), x), y);
    assert_same(r3d_mat4_point(r3d_mat4_rotation(z, r3d_radians(90)), x), y);
}

static void products_apply_their_right_factor_first(void **state) {
    const r3d_mat4 both = r3d_mat4_mul(r3d_mat4_translation((r3d_vec3){1, 0, 0}),
                                       r3d_mat4_scaling((r3d_vec3){2, 3, 4}));
    assert_same(r3d_mat4_point(both, (r3d_vec3){1, 1, 1}), (r3d_vec3){3, 3, 4});
    const r3d_quat a = r3d_quat_axis_angle((r3d_vec3){1, 2, 3}, 1),
                   b = r3d_quat_axis_angle((r3d_vec3){0, -1, 2}, 2);
    const r3d_vec3 v = {4, 5, 6};
    assert_same(r3d_quat_rotate(r3d_quat_mul(a, b), v), r3d_quat_rotate(a, r3d_quat_rotate(b, v)));
}

static void zeros_are_the_identity(void **state) {
    const r3d_vec3 v = {4, 5, 6};
    assert_same(r3d_mat4_point(r3d_mat4_mul((r3d_mat4){{0}}, (r3d_mat4){{0}}), v), v);
    assert_same(r3d_quat_rotate((r3d_quat){0, 0, 0, 0}, v), v);
}

static void an_inverse_undoes_its_matrix(void **state) {
    uint64_t seed = 1;
    r3d_mat4 inverse;
    for (int i = 0; i < 50; i++) {
        r3d_mat4 matrix = r3d_mat4_rotation(random_vec3(&seed, 1), i);
        matrix = r3d_mat4_mul(matrix, r3d_mat4_scaling((r3d_vec3){0.5, -2, 3}));
        matrix = r3d_mat4_mul(matrix, r3d_mat4_translation(random_vec3(&seed, 9)));
        const r3d_vec3 v = random_vec3(&seed, 9);
        assert_true(r3d_mat4_invert(matrix, &inverse));
        assert_same(r3d_mat4_point(inverse, r3d_mat4_point(matrix, v)), v);
    }
    assert_false(r3d_mat4_invert(r3d_mat4_scaling((r3d_vec3){1, 0, 1}), &inverse));
}

static void slerp_takes_the_short_way_at_a_steady_rate(void **state) {
    const r3d_vec3 z = {0, 0, 1};
    const r3d_quat quarter = r3d_quat_slerp(r3d_quat_axis_angle(z, r3d_radians(350)),
                                            r3d_quat_axis_angle(z, r3d_radians(30)), 0.25);
    assert_same(r3d_quat_rotate(quarter, (r3d_vec3){1, 0, 0}), (r3d_vec3){1, 0, 0});
}

static void looking_straight_down_keeps_x_on_the_right(void **state) {
    const r3d_mat4 view =
        r3d_mat4_look_at((r3d_vec3){0, 5, 0}, (r3d_vec3){0, 0, 0}, (r3d_vec3){0, 1, 0});
    assert_same(r3d_mat4_point(view, (r3d_vec3){1, 0, -2}), (r3d_vec3){1, 2, -5});
}

static void trigonometry_agrees_with_the_c_library(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const r3d_vec3 v = random_vec3(&seed, 2 * R3D_PI);
        assert_near(r3d_sine(v.x), sin(v.x), 1e-15);
        assert_near(r3d_cosine(v.x), cos(v.x), 1e-15);
        assert_near(r3d_tangent(v.x / 5) / tan(v.x / 5), 1, 2e-15);
        assert_near(r3d_arctangent(v.y, v.z), atan2(v.y, v.z), 1e-15);
    }
    assert_near(r3d_sine(1e6), sin(1e6), 1e-10);
}

static void tiny_angles_keep_their_digits(void **state) {
    assert_true(r3d_sine(-1e-30) == -1e-30);
    assert_true(r3d_tangent(1e-30) == 1e-30);
    assert_true(r3d_arctangent(1e-30, 1) == 1e-30);
}

static void right_angles_are_exact(void **state) {
    const double sines[4] = {0, 1, 0, -1};
    for (int i = -4; i <= 4; i++) {
        assert_true(r3d_sine(r3d_radians(90 * i)) == sines[i & 3]);
        assert_true(r3d_cosine(r3d_radians(90 * i)) == sines[(i + 1) & 3]);
    }
    assert_true(r3d_arctangent(0, -2) == R3D_PI);
    assert_true(r3d_arctangent(-2, 0) == -R3D_PI / 2);
    assert_true(r3d_arctangent(0, 0) == 0);
}

static void what_is_no_angle_has_no_sine(void **state) {
    assert_true(isnan(r3d_sine(INFINITY)) && isnan(r3d_cosine(NAN)));
    assert_true(isnan(r3d_arctangent(NAN, 1)) && isnan(r3d_arctangent(1, NAN)));
}

/* (1 + e)(1 - e) rounds to 1. A fused multiply-add, or x87, would keep the -e * e. */
static void a_product_is_rounded_before_it_is_added(void **state) {
    const double e = 0x1p-30;
    const r3d_mat4 matrix = {{[0] = 1 + e, [4] = -1 - e, [1] = 1 + e, [13] = -1, [15] = 1}};
    const r3d_vec3 moved = r3d_mat4_point(matrix, (r3d_vec3){1 - e, 1 - e, 0});
    assert_true(moved.x == 0 && moved.y == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_turn_about_z_takes_x_to_y),
        cmocka_unit_test(products_apply_their_right_factor_first),
        cmocka_unit_test(zeros_are_the_identity),
        cmocka_unit_test(an_inverse_undoes_its_matrix),
        cmocka_unit_test(slerp_takes_the_short_way_at_a_steady_rate),
        cmocka_unit_test(looking_straight_down_keeps_x_on_the_right),
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
        cmocka_unit_test(tiny_angles_keep_their_digits),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(what_is_no_angle_has_no_sine),
        cmocka_unit_test(a_product_is_rounded_before_it_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
