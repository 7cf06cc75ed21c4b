/* What hides a line or a point, with a depth buffer and in exact order. */
#include "conformance/sketch.h"

enum { WIDTH = 240, HEIGHT = 180, INK = 0xffffff, ANY_LINES = R3D_CAN_HIDE_LINES | R3D_CAN_LINES };

static const r3d_color ink = {1, 1, 1};
static const r3d_order orders[] = {R3D_ORDER_DEPTH, R3D_ORDER_EXACT};

static r3d_scene scene_of(sketch *model, r3d_vec3 eye, r3d_mode mode) {
    r3d_scene scene = sketch_scene(model, eye);
    scene.mode = mode;
    scene.wire_color = &ink;
    return scene;
}

/* In the middle of the picture. */
static uint32_t ink_in(r3d_scene scene, r3d_order order, uint32_t reach) {
    const picture image = draw_in_order(scene, order, WIDTH, HEIGHT);
    const uint32_t count = picture_count(image, WIDTH / 2 - reach, HEIGHT / 2 - reach,
                                         WIDTH / 2 + reach, HEIGHT / 2 + reach, INK, 0);
    free(image.pixels);
    return count;
}

/* The walls meet along the y axis, and open towards the eye. */
static void add_valley(sketch *model, double opening) {
    SKETCH(model, RED, {0, -9, 0}, {opening, -9, 2}, {opening, 9, 2}, {0, 9, 0});
    SKETCH(model, BLUE, {0, -9, 0}, {0, 9, 0}, {-opening, 9, 2}, {-opening, -9, 2});
}

static void a_line_in_a_valley_keeps_its_width(void **state) {
    static const double openings[] = {0.4, 1, 6};
    for (uint32_t i = 0; i < 4 * COUNT(openings); i++) {
        /* The valley's own edge, a free line in it, and the foot of a wall on a floor. */
        sketch *model = sketch_start();
        const uint32_t kind = i % 4;
        if (kind < 3)
            add_valley(model, openings[i / 4]);
        if (kind == 2)
            SKETCH(model, WHITE, {0, -9, 0}, {0, 9, 0});
        if (kind == 3) {
            SKETCH(model, RED, {0, -9, 0}, {1, -9, 2}, {1, 9, 2}, {0, 9, 0});
            SKETCH(model, BLUE, {openings[i / 4], -9, -2}, {openings[i / 4], 9, -2},
                   {-openings[i / 4], 9, 2}, {-openings[i / 4], -9, 2});
        }
        r3d_scene scene = scene_of(model, (r3d_vec3){0, 0.7, 4},
                                   kind == 2 ? R3D_MODE_SOLID
                                   : kind    ? R3D_MODE_HIDDEN_LINE
                                             : R3D_MODE_SOLID_WIRE);
        for (uint32_t k = 0; k < 8; k++) {
            const uint32_t width = k & 4 ? 8 : 2;
            scene.camera.projection = k & 2 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
            scene.line_width = (float)width;
            assert_int_equal(ink_in(scene, orders[k & 1], 10), 20 * width);
        }
        sketch_free(model);
    }
}

static void nothing_shows_through_a_thin_wall(void **state) {
    uint64_t seed = 31;
    /* A twentieth of a pixel. */
    const double gap = 0.0008;
    for (uint32_t side = 0; side < 2; side++) {
        const double z = side ? gap : -gap;
        sketch *model = sketch_start();
        sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 2);
        sketch_square(model, BLUE, (r3d_vec3){0, 0, z}, 0.1);
        SKETCH(model, WHITE, {-1, -0.7, z}, {1, 0.8, z});
        SKETCH(model, WHITE, {0.15, -0.1, z});
        r3d_scene scene = scene_of(model, (r3d_vec3){0, 0, 3}, R3D_MODE_SOLID_WIRE);
        for (uint32_t i = 0; i < 32; i++) {
            scene.camera.eye = r3d_vec3_add(random_vec3(&seed, 2), (r3d_vec3){0, 0, 3});
            scene.camera.eye.z = 1.5;
            scene.camera.projection = i & 2 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
            scene.line_width = i & 4 ? 3 : 1;
            scene.point_size = 3 * scene.line_width;
            const uint32_t count = ink_in(scene, orders[i & 1], 25);
            assert_in_range(count, side ? 50 : 0, side ? 2500 : 0);
        }
        sketch_free(model);
    }
}

static void a_line_stays_on_top_of_the_glass_that_it_lies_on(void **state) {
    sketch *model = sketch_start();
    model->materials[RED].transparency = model->materials[BLUE].transparency = 0.5f;
    add_valley(model, 1);
    r3d_scene scene = scene_of(model, (r3d_vec3){0, 0.7, 4}, R3D_MODE_SOLID_WIRE);
    scene.line_width = 6;
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(ink_in(scene, orders[i], 10), 20 * 6);
    }
    sketch_free(model);
}

static void a_translucent_line_blends_in_depth_order(void **state) {
    sketch *model = sketch_start();
    model->materials[RED].diffuse = (r3d_color){1, 0, 0};
    model->materials[RED].transparency = model->materials[WHITE].transparency = 0.5f;
    SKETCH(model, WHITE, {-1, 0, -1}, {1, 0, 1});
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 2);
    r3d_scene scene = scene_of(model, (r3d_vec3){0, 0, 4}, R3D_MODE_SOLID);
    scene.background = (r3d_color){0, 0, 0};
    scene.line_width = 4;
    for (uint32_t i = 0; i < 2; i++) {
        const picture image = draw_in_order(scene, orders[i], WIDTH, HEIGHT);
        assert_int_equal(picture_count(image, 90, 0, 110, HEIGHT, 0xc04040, 1), 80);
        assert_int_equal(picture_count(image, 130, 0, 150, HEIGHT, 0xc08080, 1), 80);
        free(image.pixels);
    }
    sketch_free(model);
}

static void triangles_with_no_area_change_nothing(void **state) {
    static const double profile[][2] = {{0, -1}, {1, -1}, {1, 1}, {0, 1}};
    sketch *models[2] = {sketch_start(), sketch_start()};
    sketch_lathe(models[0], RED, profile, COUNT(profile), 24, false);
    sketch_lathe(models[1], RED, profile, COUNT(profile), 24, true);
    r3d_scene scenes[2];
    for (uint32_t k = 0; k < 2; k++)
        scenes[k] = scene_of(models[k], (r3d_vec3){2.5, 2, 3}, R3D_MODE_HIDDEN_LINE);
    const r3d_memory_desc target = {WIDTH, HEIGHT, .samples = 4};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t lacking = i == 2 ? ANY_LINES : 0;
        scenes[0].order = scenes[1].order = orders[i % 2];
        assert_pictures_match(draw_lacking(&scenes[1], target, NULL, lacking),
                              draw_lacking(&scenes[0], target, NULL, lacking), (tolerance){0, 0, 0},
                              "poles");
    }
    sketch_free(models[0]);
    sketch_free(models[1]);
}

static void a_shaft_does_not_show_through_its_housing(void **state) {
    static const double housing[][2] = {{0.3, -0.5}, {1, -0.5}, {1, 0.5}, {0.3, 0.5}, {0.3, -0.5}};
    static const double shaft[][2] = {{0, -1.2}, {0.3, -1.2}, {0.3, 1.2}, {0, 1.2}};
    sketch *both = sketch_start(), *wall = sketch_start();
    sketch_lathe(both, RED, housing, COUNT(housing), 96, true);
    sketch_lathe(both, BLUE, shaft, COUNT(shaft), 96, true);
    sketch_lathe(wall, RED, housing + 1, 2, 96, true);
    r3d_scene whole = scene_of(both, (r3d_vec3){1, 0.1, 1.3}, R3D_MODE_HIDDEN_LINE);
    r3d_scene front = scene_of(wall, whole.camera.eye, R3D_MODE_WIRE);
    whole.cull = R3D_CULL_NONE;
    front.cull = R3D_CULL_BACK;
    for (uint32_t i = 0; i < 2; i++)
        assert_int_equal(ink_in(whole, orders[i], 80), ink_in(front, R3D_ORDER_DEPTH, 80));
    sketch_free(both);
    sketch_free(wall);
}

static void hidden_edges_stay_hidden_at_the_border(void **state) {
    sketch *model = sketch_start();
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 9);
    sketch_ball(model, BLUE, (r3d_vec3){0, 0, -4}, 3, 24);
    r3d_scene scene = scene_of(model, (r3d_vec3){0, 0, 2}, R3D_MODE_HIDDEN_LINE);
    scene.line_width = 5;
    for (uint32_t i = 0; i < 2; i++) {
        const picture image = draw_in_order(scene, orders[i], WIDTH, HEIGHT);
        assert_int_equal(picture_count(image, 0, 0, WIDTH, HEIGHT, INK, 0), 0);
        free(image.pixels);
    }
    sketch_free(model);
}

static void strokes_whose_centres_are_off_the_picture_reach_into_it(void **state) {
    sketch *model = sketch_start();
    SKETCH(model, WHITE, {-WIDTH / 2.0 - 3, 0, 0});
    SKETCH(model, WHITE, {WIDTH / 2.0 + 6, -HEIGHT / 2.0 - 8, 0});
    SKETCH(model, WHITE, {-20, HEIGHT / 2.0 + 2, 0}, {20, HEIGHT / 2.0 + 2, 0});
    r3d_scene scene = scene_of(model, (r3d_vec3){0, 0, HEIGHT / 2.0}, R3D_MODE_SOLID);
    scene.camera.fov_degrees = 90;
    scene.point_size = 20;
    scene.line_width = 10;
    for (uint32_t i = 0; i < 12; i++) {
        const uint32_t lacking[] = {0, R3D_CAN_HIDE_LINES, ANY_LINES};
        scene.order = orders[i % 2];
        scene.camera.projection = i & 2 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
        const picture image = draw_lacking(&scene, (r3d_memory_desc){WIDTH, HEIGHT, .samples = 4},
                                           NULL, lacking[i / 4]);
        assert_int_equal(picture_count(image, 0, 0, WIDTH, HEIGHT, INK, 0),
                         7 * 20 + 4 * 2 + 50 * 3);
        free(image.pixels);
    }
    sketch_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_in_a_valley_keeps_its_width),
        cmocka_unit_test(nothing_shows_through_a_thin_wall),
        cmocka_unit_test(a_line_stays_on_top_of_the_glass_that_it_lies_on),
        cmocka_unit_test(a_translucent_line_blends_in_depth_order),
        cmocka_unit_test(triangles_with_no_area_change_nothing),
        cmocka_unit_test(a_shaft_does_not_show_through_its_housing),
        cmocka_unit_test(hidden_edges_stay_hidden_at_the_border),
        cmocka_unit_test(strokes_whose_centres_are_off_the_picture_reach_into_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
