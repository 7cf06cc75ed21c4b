/* Ambient occlusion. The meshes are white and the light is ambient, so a pixel is what is left
 * open. */
#include "shapes.h"

enum { SIZE = 300 };

static const r3d_light ambient = {R3D_LIGHT_AMBIENT, {0, 0, 0}, {1, 1, 1}, false};

static int set_up(void **state) {
    *state = make_cube(colored(1, 1, 1));
    return 0;
}

static int tear_down(void **state) {
    r3d_mesh_destroy(*state);
    return 0;
}

static r3d_object block(void **state, double x, double y, double z, r3d_vec3 halves) {
    return (r3d_object){.mesh = *state, .world = stretched((r3d_vec3){x, y, z}, halves)};
}

static r3d_scene scene_of(const r3d_object *objects, size_t count, r3d_camera camera) {
    return (r3d_scene){.objects = objects,
                       .object_count = (uint32_t)count,
                       .camera = camera,
                       .background = {1, 1, 1},
                       .lights = &ambient,
                       .light_count = 1,
                       .occlusion = 1};
}

static picture draw_smooth(const r3d_scene *scene, uint32_t size) {
    return draw_with(scene, (r3d_memory_desc){.width = size, .height = size}, NULL);
}

static int open_at(picture p, const r3d_scene *scene, double x, double y, double z) {
    return *pixel_showing(p, &scene->camera, (r3d_vec3){x, y, z});
}

static void a_corner_is_darker_than_a_crease_and_that_than_an_open_floor(void **state) {
    for (int i = 0; i < 4; i++) {
        const double k = i == 2 ? 1e-4 : 1;
        const r3d_object room[] = {block(state, 0, -k, 0, (r3d_vec3){4 * k, k, 4 * k}),
                                   block(state, -5 * k, 2 * k, 0, (r3d_vec3){k, 4 * k, 4 * k}),
                                   block(state, 0, 2 * k, -5 * k, (r3d_vec3){4 * k, 4 * k, k})};
        const r3d_scene scene = scene_of(
            room, 3,
            (r3d_camera){.eye = {12 * k, 13 * k, 14 * k}, .projection = (r3d_projection)(i == 1)});
        const picture p = draw_smooth(&scene, i == 3 ? 1000 : SIZE);
        const int corner = open_at(p, &scene, -3.8 * k, 0, -3.8 * k),
                  crease = open_at(p, &scene, 1.5 * k, 0, -3.8 * k);
        assert_in_range(crease, 90, 200);
        assert_in_range(corner, 20, crease - 30);
        assert_in_range(open_at(p, &scene, 2 * k, 0, 2 * k), 254, 255);
        /* It fades evenly away from the wall, and is even along it. */
        for (int step = 1, last = crease; step < 30; step++) {
            const double z = (-3.8 + step * 0.1) * k;
            const int own = open_at(p, &scene, 1.5 * k, 0, z);
            assert_true(own >= last - 1);
            assert_near(open_at(p, &scene, 0.5 * k, 0, z), own, 12);
            last = own;
        }
        free(p.pixels);
    }
}

static void a_lone_convex_shape_is_not_darkened(void **state) {
    r3d_mesh *meshes[] = {make_ball(colored(1, 1, 1), 48), make_ball(colored(1, 1, 1), 5),
                          make_square(colored(1, 1, 1))};
    uint64_t seed = 5;
    for (int i = 0; i < 24; i++) {
        const r3d_object object = {.mesh = i % 4 < 3 ? meshes[i % 4] : *state};
        r3d_scene scene = scene_of(
            &object, 1,
            (r3d_camera){.eye = random_vec3(&seed, 1), .projection = (r3d_projection)(i / 4 % 2)});
        scene.camera = r3d_camera_fit(&scene, 1);
        const picture p = draw_smooth(&scene, SIZE / 2);
        /* Where an edge meets the outline, the depths round a pixel may not tell its slope. */
        assert_true(picture_count(p, 0, 0, p.width, p.height, 0xFFFFFF, 3) + 2 >=
                    p.width * p.height);
        assert_int_equal(picture_count(p, 0, 0, p.width, p.height, 0xFFFFFF, 12),
                         p.width * p.height);
        free(p.pixels);
    }
    for (int i = 0; i < 3; i++)
        r3d_mesh_destroy(meshes[i]);
}

static void what_is_far_in_front_of_a_wall_leaves_no_halo_on_it(void **state) {
    const r3d_object objects[] = {block(state, 0, 0, -0.1, (r3d_vec3){4, 4, 0.1}),
                                  block(state, 0, 0, 5, (r3d_vec3){1, 1, 0.1})};
    const r3d_scene scene = scene_of(objects, 2, flat_camera(8));
    const picture p = draw_smooth(&scene, SIZE);
    assert_int_equal(picture_count(p, 0, 0, SIZE, SIZE, 0xFFFFFF, 2), SIZE * SIZE);
    free(p.pixels);
}

static void a_deep_hole_and_a_seam_show_from_straight_above(void **state) {
    /* A hole from -0.5 to 0.5 that is 3 deep, and a seam at x = 3. */
    const r3d_object objects[] = {block(state, 0, 0, -3.5, (r3d_vec3){4, 4, 0.5}),
                                  block(state, -2.25, 0, -1.5, (r3d_vec3){1.75, 4, 1.5}),
                                  block(state, 1.72, 0, -1.5, (r3d_vec3){1.22, 4, 1.5}),
                                  block(state, 0, 2.25, -1.5, (r3d_vec3){0.5, 1.75, 1.5}),
                                  block(state, 0, -2.25, -1.5, (r3d_vec3){0.5, 1.75, 1.5}),
                                  block(state, 3.53, 0, -1.5, (r3d_vec3){0.47, 4, 1.5}),
                                  block(state, 3, 0, -1.7, (r3d_vec3){0.2, 4, 1.5})};
    const r3d_scene scene = scene_of(objects, COUNT(objects), flat_camera(8));
    const picture p = draw_smooth(&scene, SIZE);
    assert_in_range(open_at(p, &scene, 0, 0, 0), 0, 100);
    assert_in_range(open_at(p, &scene, 3, 0, 0), 0, 160);
    assert_int_equal(open_at(p, &scene, 0.6, 0, 0), 255);
    assert_int_equal(open_at(p, &scene, 2.85, 0, 0), 255);
    free(p.pixels);
}

/* Between the four pixels round the point. */
static double finely_at(picture p, const r3d_scene *scene, r3d_vec3 point) {
    r3d_vec3 at;
    assert_true(r3d_world_to_screen(&scene->camera, p.width, p.height, point, &at));
    const uint32_t x = (uint32_t)(at.x - 0.5), y = (uint32_t)(at.y - 0.5);
    double sum = 0;
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t column = x + k % 2, row = y + k / 2;
        sum += *pixel_at(p, column, row) * (1 - fabs(at.x - 0.5 - column)) *
               (1 - fabs(at.y - 0.5 - row));
    }
    return sum;
}

static void a_point_keeps_its_shade_on_a_turntable(void **state) {
    const r3d_object objects[] = {block(state, 0, -0.5, 0, (r3d_vec3){4, 0.5, 4}),
                                  block(state, 0, 1, 0, (r3d_vec3){1, 1, 1})};
    r3d_scene scene = scene_of(objects, 2, (r3d_camera){.eye = {2, 9, 13}});
    double last[8] = {0};
    for (int frame = 0; frame < 30; frame++) {
        const picture p = draw_smooth(&scene, SIZE);
        for (int k = 0; k < 8; k++) {
            const double own = finely_at(p, &scene, (r3d_vec3){-0.7 + 0.2 * k, 0, 1.35 + 0.1 * k});

            assert_true(k > 0 || own < 235);
            if (frame)
                assert_near(own, last[k], 2);
            last[k] = own;
        }
        free(p.pixels);
        r3d_orbit_rotate(&scene.camera, r3d_radians(1), 0);
    }
}

static void it_dims_only_the_ambient_light_and_by_its_strength(void **state) {
    const r3d_object objects[] = {block(state, 0, -0.5, 0, (r3d_vec3){4, 0.5, 4}),
                                  block(state, 0, 1, 0, (r3d_vec3){3, 1, 1})};
    const r3d_light lights[] = {{R3D_LIGHT_AMBIENT, {0, 0, 0}, {1, 0, 0}, false},
                                {R3D_LIGHT_DIRECTIONAL, {0, 1, 0}, {0, 1, 0}, false}};
    r3d_scene scene = scene_of(objects, 2, (r3d_camera){.eye = {0, 9, 13}});
    scene.lights = lights;
    scene.light_count = 2;
    const picture whole = draw_smooth(&scene, SIZE);
    scene.occlusion = 0.5f;
    const picture half = draw_smooth(&scene, SIZE);
    const uint8_t *crease = pixel_showing(whole, &scene.camera, (r3d_vec3){0, 0, 1.1});
    assert_true(crease[0] < 200);
    assert_int_equal(crease[1], 255);
    assert_near(open_at(half, &scene, 0, 0, 1.1), (crease[0] + 255) / 2.0, 2);
    free(whole.pixels);
    free(half.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corner_is_darker_than_a_crease_and_that_than_an_open_floor),
        cmocka_unit_test(a_lone_convex_shape_is_not_darkened),
        cmocka_unit_test(what_is_far_in_front_of_a_wall_leaves_no_halo_on_it),
        cmocka_unit_test(a_deep_hole_and_a_seam_show_from_straight_above),
        cmocka_unit_test(a_point_keeps_its_shade_on_a_turntable),
        cmocka_unit_test(it_dims_only_the_ambient_light_and_by_its_strength),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
