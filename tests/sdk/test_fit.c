#include "props.h"

enum { WIDTH = 800, HEIGHT = 600 };
static const double aspect = (double)WIDTH / HEIGHT;

/* Where the vertices land, from -1 to 1 across the picture: the slow way, with every vertex. */
static r3d_box footprint(const r3d_camera *camera, r3d_mat4 world, const float *positions,
                         uint32_t count) {
    r3d_box box = {{INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, 0}};
    for (const float *p = positions; p < positions + 3 * count; p += 3) {
        r3d_vec3 at;
        const r3d_vec3 point = r3d_mat4_point(world, (r3d_vec3){p[0], p[1], p[2]});
        assert_true(r3d_world_to_screen(camera, WIDTH, HEIGHT, point, &at));
        const double x = 2 * at.x / WIDTH - 1, y = 2 * at.y / HEIGHT - 1;
        box = (r3d_box){{fmin(box.low.x, x), fmin(box.low.y, y), 0},
                        {fmax(box.high.x, x), fmax(box.high.y, y), 0}};
    }
    return box;
}

static void check_fit(r3d_camera camera, r3d_mat4 world, const float *positions, uint32_t count,
                      uint32_t corners, double fill) {
    r3d_mesh *mesh = mesh_of(positions, count, corners);
    r3d_scene scene = {.objects = &(r3d_object){mesh, world}, .object_count = 1, .camera = camera};
    scene.camera = r3d_camera_fit(&scene, aspect);
    const r3d_box box = footprint(&scene.camera, world, positions, count);
    assert_near(box.low.x + box.high.x, 0, 1e-3);
    assert_near(box.low.y + box.high.y, 0, 1e-3);
    assert_near(fmax(box.high.x, box.high.y), fill, 1e-3);
    r3d_backend_destroy(shoot(&scene, 8, 6).backend);
    r3d_mesh_destroy(mesh);
}

static void fit_is_tight_and_centred_at_any_scale_and_place(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        float *positions = scatter(&seed, 400, 0.2);
        const double size = pow(10, 6 * (i % 3 - 1));
        const r3d_vec3 stretch = {size, -size * random_in(&seed, 0.05, 3), size};
        const r3d_vec3 place = i % 3 == 1 ? (r3d_vec3){5e5, 5e6, 300} : random_vec3(&seed, size);
        r3d_mat4 world = r3d_mat4_rotation(random_vec3(&seed, 1), random_in(&seed, 0, 6));
        world = r3d_mat4_mul(r3d_mat4_translation(place),
                             r3d_mat4_mul(world, r3d_mat4_scaling(stretch)));
        const r3d_camera camera = {.eye = random_vec3(&seed, i % 5 ? 1 : 0),
                                   .up = random_vec3(&seed, i % 7 ? 1 : 0),
                                   .projection = (r3d_projection)(i % 2),
                                   .fov_degrees = i % 4 ? random_in(&seed, 5, 60) : 0};
        check_fit(camera, world, positions, 1200, 3, 0.9);
        free(positions);
    }
}

static void flat_thin_and_lone_shapes_are_framed(void **state) {
    (void)state;
    const float flat[] = {0, 0, 0, 4, 0, 0, 0, 0, 1}, line[] = {0, 0, 1, 0, 0, 9};
    const float point[] = {3, 4, 5};
    for (int projection = 0; projection < 2; projection++) {
        const r3d_camera any = {.projection = (r3d_projection)projection};
        r3d_camera above = any, ahead = any;
        above.eye.y = ahead.eye.z = 1;
        const r3d_mat4 same = {{0}};
        check_fit(any, same, flat, 3, 3, 0.9);
        check_fit(above, same, flat, 3, 3, 0.9);
        check_fit(ahead, same, flat, 3, 3, 0.9);
        check_fit(any, same, line, 2, 2, 0.9);
        check_fit(ahead, same, line, 2, 2, 0);
        check_fit(any, same, point, 1, 1, 0);
        check_fit(any, r3d_mat4_translation((r3d_vec3){1e15, 0, 0}), point, 1, 1, 0);
    }
}

static void fit_keeps_the_direction_and_resets_the_planes(void **state) {
    (void)state;
    r3d_mesh *mesh = square_of(NULL);
    const r3d_scene scene = {
        .objects = &(r3d_object){mesh},
        .object_count = 1,
        .camera = {.eye = {7, 0, 30}, .target = {7, 0, 20}, .fov_degrees = 90, .far_plane = 0.1}};
    const r3d_camera camera = r3d_camera_fit(&scene, 2);
    assert_vec3_near(camera.eye, r3d_vec3_make(0, 0, 1 / 0.9), 1e-9);
    assert_vec3_near(camera.target, r3d_vec3_make(0, 0, 0), 1e-9);
    assert_near(camera.fov_degrees, 90, 0);
    assert_near(camera.far_plane, 0, 0);
    r3d_mesh_destroy(mesh);
}

static void the_default_view_is_from_the_front_right_and_above(void **state) {
    (void)state;
    const r3d_vec3 y_up = r3d_camera_fit(&(r3d_scene){0}, 1).eye;
    assert_true(y_up.x > 0 && y_up.y > 0 && y_up.z > 0);
    const r3d_vec3 z_up = r3d_camera_fit(&(r3d_scene){.camera.up.z = 1}, 1).eye;
    assert_vec3_near(z_up, r3d_vec3_make(y_up.x, -y_up.z, y_up.y), 1e-9);
    const r3d_camera of_scene = r3d_camera_fit(&(r3d_scene){.up.z = 1}, 1);
    assert_vec3_near(of_scene.eye, z_up, 0);
    assert_vec3_near(of_scene.up, r3d_vec3_make(0, 0, 1), 0);
}

static r3d_vec3 way_to_eye(r3d_camera camera) {
    return r3d_vec3_normalize(r3d_vec3_sub(camera.eye, camera.target));
}

static void angles_go_from_the_front_to_the_right_and_up(void **state) {
    (void)state;
    static const struct {
        r3d_vec3 up, front, right;
    } frames[] = {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                  {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},  {{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}},
                  {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}};
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT(frames); i++) {
        const r3d_vec3 up = frames[i].up, front = frames[i].front, right = frames[i].right;
        assert_vec3_near(r3d_view_direction(up, (r3d_view_angles){-360, 0}), front, 0);
        assert_vec3_near(r3d_view_direction(up, (r3d_view_angles){450, 0}), right, 0);
        assert_vec3_near(r3d_view_direction(up, (r3d_view_angles){12, 100}), up, 0);
        const r3d_view_angles view = {random_in(&seed, -700, 700), random_in(&seed, -90, 90)};
        const double round = r3d_radians(view.azimuth_degrees);
        const double high = r3d_radians(view.elevation_degrees);
        const r3d_vec3 way = way_to_eye(r3d_camera_fit_from(&(r3d_scene){.up = up}, 1, view));
        assert_near(r3d_vec3_dot(way, up), sin(high), 1e-9);
        assert_near(r3d_vec3_dot(way, front), cos(high) * cos(round), 1e-9);
        assert_near(r3d_vec3_dot(way, right), cos(high) * sin(round), 1e-9);
    }
    const r3d_camera lost = r3d_camera_fit_from(NULL, 1, (r3d_view_angles){INFINITY, NAN});
    assert_vec3_near(way_to_eye(lost), r3d_vec3_make(0, 0, 1), 1e-9);
}

static void a_view_from_a_pole_fills_the_picture_and_keeps_its_azimuth(void **state) {
    (void)state;
    uint64_t seed = 4;
    float *positions = scatter(&seed, 100, 0.2);
    r3d_mesh *mesh = mesh_of(positions, 300, 3);
    r3d_scene scene = {.objects = &(r3d_object){mesh}, .object_count = 1, .up.y = 1};
    for (int sign = -1; sign < 2; sign += 2) {
        scene.camera = r3d_camera_fit_from(&scene, aspect, (r3d_view_angles){90, 90 * sign});
        assert_vec3_near(way_to_eye(scene.camera), r3d_vec3_make(0, sign, 0), 1e-12);
        assert_vec3_near(scene.camera.up, r3d_vec3_make(-sign, 0, 0), 0);
        const r3d_box box = footprint(&scene.camera, (r3d_mat4){{0}}, positions, 300);
        assert_near(fmax(box.high.x, box.high.y), 0.9, 1e-3);
    }
    r3d_mesh_destroy(mesh);
    free(positions);
}

/* The rims of a cylinder about z, of radius 1 and from -1 to 1, as points. */
static r3d_mesh *drum(void) {
    float positions[64][3];
    for (int i = 0; i < 64; i++) {
        positions[i][0] = (float)cos((i >> 1) * R3D_PI / 16);
        positions[i][1] = (float)sin((i >> 1) * R3D_PI / 16);
        positions[i][2] = i % 2 ? 1 : -1;
    }
    return mesh_of(positions[0], 64, 1);
}

static r3d_vec3 default_way(const r3d_mesh *mesh, r3d_mat4 turn, r3d_vec3 size, r3d_cull cull) {
    const r3d_object object = {mesh, r3d_mat4_mul(turn, r3d_mat4_scaling(size))};
    const r3d_scene scene = {.objects = &object, .object_count = 1, .cull = cull};
    const r3d_vec3 way = way_to_eye(r3d_camera_fit(&scene, aspect));
    assert_vec3_near(way, r3d_view_direction(scene.up, r3d_scene_default_view(&scene)), 1e-6);
    return way;
}

static r3d_mat4 any_turn(uint64_t *seed) {
    const r3d_vec3 axis = random_vec3(seed, 1);
    return r3d_mat4_rotation(axis, random_in(seed, 0, 2 * R3D_PI));
}

static const r3d_vec3 three_quarters = {0.557086, 0.371391, 0.742781};

static void a_flat_model_shows_its_broad_side_from_above_however_it_lies(void **state) {
    (void)state;
    static const r3d_vec3 sizes[] = {
        {1, 1, 1e-6}, {1e-5, 1e-5, 1e-6}, {3e4, 1e4, 2e3}, {20, 1, 0.1}};
    r3d_mesh *mesh = drum();
    uint64_t seed = 5;
    for (size_t i = 0; i < 400; i++) {
        const r3d_mat4 turn = any_turn(&seed);
        const r3d_vec3 way = default_way(mesh, turn, sizes[i % COUNT(sizes)], R3D_CULL_AUTO);
        const double facing = fabs(r3d_vec3_dot(way, r3d_mat4_direction(turn, (r3d_vec3){.z = 1})));
        assert_true(facing > 0.65 && way.y > 0.3);
        assert_true(facing < 0.95 || r3d_vec3_dot(way, three_quarters) > 0.9999);
    }
    /* One that lies on the ground is still seen from the front right. */
    const r3d_mat4 lying = r3d_mat4_rotation((r3d_vec3){.x = 1}, R3D_PI / 2);
    const r3d_vec3 way = default_way(mesh, lying, sizes[0], R3D_CULL_AUTO);
    assert_near(way.x / way.z, 0.75, 1e-6);
    r3d_mesh_destroy(mesh);
}

static void blocks_rods_and_upright_sheets_keep_the_three_quarter_view(void **state) {
    (void)state;
    static const r3d_vec3 sizes[] = {{1, 1, 1}, {1, 1, 0.3}, {1, 1, 50}, {9, 1, 0.4}};
    r3d_mesh *mesh = drum();
    uint64_t seed = 6;
    for (size_t i = 0; i < 400; i++)
        assert_vec3_near(default_way(mesh, any_turn(&seed), sizes[i % COUNT(sizes)], R3D_CULL_AUTO),
                         three_quarters, 1e-5);
    assert_vec3_near(default_way(mesh, (r3d_mat4){{0}}, (r3d_vec3){1, 1, 0.01}, R3D_CULL_AUTO),
                     three_quarters, 1e-5);
    r3d_mesh_destroy(mesh);
}

static void a_single_sided_face_is_seen_from_its_front(void **state) {
    (void)state;
    r3d_material material = painted(0xFFFFFF);
    material.single_sided = true;
    r3d_mesh *mesh = square_of(&material);
    uint64_t seed = 7;
    for (int i = 0; i < 200; i++) {
        const r3d_mat4 turn = any_turn(&seed);
        const r3d_vec3 way =
            default_way(mesh, turn, (r3d_vec3){i % 2 ? 1 : -1, 1, 1}, R3D_CULL_AUTO);
        assert_true(r3d_vec3_dot(way, r3d_mat4_direction(turn, (r3d_vec3){.z = 1})) > 0.65);
    }
    const r3d_mat4 away = r3d_mat4_rotation((r3d_vec3){.y = 1}, R3D_PI);
    assert_vec3_near(default_way(mesh, away, (r3d_vec3){1, 1, 1}, R3D_CULL_NONE), three_quarters,
                     1e-5);
    r3d_mesh_destroy(mesh);
}

static void bounds_and_fit_cover_all_objects_but_no_hidden_part(void **state) {
    (void)state;
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 50, 0, 0, 51, 0, 0, 50, 1, 0};
    const r3d_mesh_section parts[] = {{3, 3, 0, "near"}, {3, 3, 0, "far"}};
    r3d_mesh *mesh = must_create((r3d_mesh_desc){
        .vertex_count = 6, .positions = positions, .section_count = 2, .sections = parts});
    bool hidden[2] = {false, true};
    const r3d_object objects[] = {
        {mesh, .hidden_parts = hidden},
        {mesh, r3d_mat4_translation((r3d_vec3){0, 2, -3}), .hidden_parts = hidden}};
    const r3d_scene scene = {.objects = objects, .object_count = 2, .camera = face_on};
    r3d_box box;
    assert_true(r3d_scene_bounds(&scene, &box));
    assert_vec3_near(box.low, r3d_vec3_make(0, 0, -3), 1e-6);
    assert_vec3_near(box.high, r3d_vec3_make(1, 4, 0), 1e-6);
    assert_near(r3d_camera_fit(&scene, 1).height, 4 / 0.9, 1e-6);
    hidden[0] = true;
    assert_false(r3d_scene_bounds(&scene, &box));
    r3d_mesh_destroy(mesh);
}

static void a_turntable_stays_in_the_picture_and_reaches_its_margin(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 12; i++) {
        float *positions = scatter(&seed, 100, 0.2);
        r3d_mesh *mesh = mesh_of(positions, 300, 3);
        const r3d_mat4 world = r3d_mat4_mul(r3d_mat4_translation(random_vec3(&seed, 100)),
                                            r3d_mat4_scaling((r3d_vec3){3, 1, 0.5}));
        r3d_scene scene = {.objects = &(r3d_object){mesh, world}, .object_count = 1};
        scene.camera = (r3d_camera){.eye = i < 2 ? (r3d_vec3){0, 1, 0} : random_vec3(&seed, 1),
                                    .up = {0, i % 3 != 2, i % 3 == 2},
                                    .projection = (r3d_projection)(i % 2)};
        r3d_camera camera = r3d_camera_fit_turntable(&scene, aspect);
        double reach = 0;
        for (int frame = 0; frame < 72; frame++) {
            const r3d_box box = footprint(&camera, world, positions, 300);
            reach = fmax(reach, fmax(fmax(box.high.x, box.high.y), -fmin(box.low.x, box.low.y)));
            r3d_orbit_rotate(&camera, R3D_PI / 36, 0);
        }
        assert_near(reach, 0.9, 0.003);
        r3d_mesh_destroy(mesh);
        free(positions);
    }
}

static void bad_input_still_gives_a_camera_that_draws(void **state) {
    (void)state;
    const r3d_scene no_mesh = {.objects = &(r3d_object){0}, .object_count = 1};
    const r3d_scene lost = {.camera.eye.x = NAN};
    const r3d_camera cameras[] = {r3d_camera_fit(NULL, 1), r3d_camera_fit(&no_mesh, 0),
                                  r3d_camera_fit(&lost, NAN), r3d_camera_fit_turntable(NULL, -1)};
    for (size_t i = 0; i < COUNT(cameras); i++) {
        r3d_vec3 at;
        assert_true(r3d_world_to_screen(&cameras[i], 10, 10, (r3d_vec3){0, 0, 0}, &at));
        assert_near(at.x, 5, 1e-9);
        assert_int_equal(rgb_at(&(r3d_scene){.camera = cameras[i]}, 0, 0), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fit_is_tight_and_centred_at_any_scale_and_place),
        cmocka_unit_test(flat_thin_and_lone_shapes_are_framed),
        cmocka_unit_test(fit_keeps_the_direction_and_resets_the_planes),
        cmocka_unit_test(the_default_view_is_from_the_front_right_and_above),
        cmocka_unit_test(angles_go_from_the_front_to_the_right_and_up),
        cmocka_unit_test(a_view_from_a_pole_fills_the_picture_and_keeps_its_azimuth),
        cmocka_unit_test(a_flat_model_shows_its_broad_side_from_above_however_it_lies),
        cmocka_unit_test(blocks_rods_and_upright_sheets_keep_the_three_quarter_view),
        cmocka_unit_test(a_single_sided_face_is_seen_from_its_front),
        cmocka_unit_test(bounds_and_fit_cover_all_objects_but_no_hidden_part),
        cmocka_unit_test(a_turntable_stays_in_the_picture_and_reaches_its_margin),
        cmocka_unit_test(bad_input_still_gives_a_camera_that_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
