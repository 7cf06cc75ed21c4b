/* What styles and part matrices mean for picking and for the camera. */
#include "props.h"

static r3d_mesh *square;
static r3d_object objects[2];
static r3d_scene scene;

/* The second square is nearer, and larger. */
static void start(void) {
    objects[0] = (r3d_object){square};
    objects[1] = (r3d_object){square, r3d_mat4_mul(r3d_mat4_translation((r3d_vec3){0, 0, 1}),
                                                   r3d_mat4_scaling((r3d_vec3){9, 9, 1}))};
    scene = (r3d_scene){objects, 2, face_on};
}

static r3d_hit pick(double x) {
    r3d_hit hit;
    assert_int_equal(r3d_pick(&scene, 64, 64, x, 32, &hit, NULL), R3D_OK);
    return hit;
}

static void a_pick_passes_the_unpickable_and_finds_what_is_on_top(void **state) {
    start();
    assert_int_equal(pick(32).object, 1);
    objects[1].style = &(r3d_style){.unpickable = true};
    assert_int_equal(pick(32).object, 0);
    start();
    objects[0].style = &(r3d_style){.on_top = true};
    assert_int_equal(pick(32).object, 0);
    assert_near(pick(32).position.z, 0, 1e-9);
}

static void the_fit_leaves_out_the_unfitted(void **state) {
    start();
    objects[1].style = &(r3d_style){.unfitted = true};
    const r3d_camera with = r3d_camera_fit(&scene, 1);
    r3d_box bounds;
    assert_true(r3d_scene_bounds(&scene, &bounds));
    assert_vec3_near(bounds.high, ((r3d_vec3){1, 1, 0}), 1e-9);
    scene.object_count = 1;
    assert_near(with.height, r3d_camera_fit(&scene, 1).height, 0);
}

static void a_moved_part_is_fitted_and_picked_where_it_is(void **state) {
    start();
    scene.object_count = 1;
    const r3d_mat4 move = r3d_mat4_mul(r3d_mat4_translation((r3d_vec3){1, 0, 0}),
                                       r3d_mat4_rotation((r3d_vec3){0, 1, 0}, R3D_PI / 3));
    objects[0].part_matrices = &move;
    r3d_box bounds;
    assert_true(r3d_scene_bounds(&scene, &bounds));
    assert_vec3_near(bounds.high, ((r3d_vec3){1.5, 1, sqrt(0.75)}), 1e-6);
    assert_false(pick(32).found);
    assert_vec3_near(pick(56).normal, ((r3d_vec3){sqrt(0.75), 0, 0.5}), 1e-6);
}

static void a_picks_normal_is_on_the_side_that_is_seen(void **state) {
    start();
    scene.object_count = 1;
    objects[0].world = r3d_mat4_mul(r3d_mat4_scaling((r3d_vec3){-1, 1, 3}),
                                    r3d_mat4_rotation((r3d_vec3){0, 1, 0}, R3D_PI / 4));
    for (int side = -1; side <= 1; side += 2) {
        scene.camera = (r3d_camera){.eye = {0, 1, 9 * side}};
        assert_vec3_near(pick(34).normal, r3d_vec3_normalize((r3d_vec3){-3 * side, 0, side}), 1e-6);
    }
}

static int set_up(void **state) {
    square = square_of(NULL);
    return 0;
}

static int tear_down(void **state) {
    r3d_mesh_destroy(square);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pick_passes_the_unpickable_and_finds_what_is_on_top),
        cmocka_unit_test(the_fit_leaves_out_the_unfitted),
        cmocka_unit_test(a_moved_part_is_fitted_and_picked_where_it_is),
        cmocka_unit_test(a_picks_normal_is_on_the_side_that_is_seen),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
