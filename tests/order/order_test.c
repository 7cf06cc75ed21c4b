/* Exact and fast order, against the depth buffer and against geometry. */
#include "conformance/sketch.h"
#include "painter.h"

static const tolerance exact = {0, 2, 0.001};

/* Returns the statistics of the frame in exact order. */
static r3d_stats assert_exact(r3d_scene scene, uint32_t width, uint32_t height, const char *name) {
    const picture actual = draw_in_order(scene, R3D_ORDER_EXACT, width, height);
    assert_pictures_match(actual, draw_in_order(scene, R3D_ORDER_DEPTH, width, height), exact,
                          name);
    return actual.stats;
}

static r3d_vec3 random_eye(uint64_t *seed, double distance) {
    return r3d_vec3_scale(r3d_vec3_normalize(random_vec3(seed, 1)), distance);
}

static uint32_t triangles_drawn(r3d_scene scene, uint32_t can) {
    painter_backend *flat = painter_create(200, 150, can);
    render_once(&scene, &flat->backend, NULL);
    const uint32_t count = flat->triangles;
    painter_destroy(flat);
    return count;
}

static void random_soups_match_the_depth_buffer(void **state) {
    static const uint32_t counts[] = {10, 10, 25, 25, 60, 60, 150, 150, 400, 400, 2000, 2000};
    uint64_t seed = 11;
    for (uint32_t i = 0; i < COUNT(counts); i++) {
        sketch *model = sketch_start();
        sketch_soup(model, &seed, counts[i], i % 2 ? 0.8 : 0.1, i % 2 ? 0.4 : 1);
        r3d_scene scene = sketch_scene(model, random_eye(&seed, random_in(&seed, 0.5, 4)));
        scene.camera.projection = i % 3 ? R3D_PERSPECTIVE : R3D_ORTHOGRAPHIC;
        assert_exact(scene, 320, 240, "soup");
        sketch_free(model);
    }
}

/* From two sides, of which the second is in `mode`. */
static void assert_file_is_exact(const char *path, uint64_t *seed, bool fits, r3d_mode mode) {
    r3d_mesh *mesh = r3d_load(path, NULL, NULL);
    assert_non_null(mesh);
    r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh}, .object_count = 1};
    for (uint32_t view = 0; view < 2; view++) {
        scene.camera = (r3d_camera){.eye = random_eye(seed, 4)};
        scene.camera = fits ? r3d_camera_fit(&scene, 4.0 / 3) : scene.camera;
        scene.mode = view ? mode : R3D_MODE_SOLID;
        assert_exact(scene, 400, 300, "file");
    }
    r3d_mesh_destroy(mesh);
}

static void scenes_that_no_sort_can_order_match_the_depth_buffer(void **state) {
    static const char *const paths[] = {ORDER_SCENE("crossing"), ORDER_SCENE("cycle"),
                                        ORDER_SCENE("floor"), ORDER_SCENE("soup")};
    uint64_t seed = 12;
    for (uint32_t i = 0; i < COUNT(paths); i++)
        assert_file_is_exact(paths[i], &seed, false, R3D_MODE_SOLID_WIRE);
}

static void well_known_models_match_the_depth_buffer(void **state) {
    static const char *const names[] = {"models/teapot.obj", "models/suzanne.obj",
                                        "models/fandisk.obj", "models/spot/spot_triangulated.obj"};
    uint64_t seed = 12;
    for (uint32_t i = 0; i < COUNT(names); i++)
        assert_file_is_exact(shared_file(names[i]), &seed, true,
                             i == 2 ? R3D_MODE_SOLID : R3D_MODE_SOLID_WIRE);
}

static void objects_that_move_through_each_other_stay_in_order(void **state) {
    sketch *model = sketch_start();
    sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, 0.8, 12);
    r3d_scene scene = sketch_scene(model, aside);
    const r3d_override blue = {R3D_ANY, R3D_ANY, model->materials[BLUE]};
    r3d_object objects[2] = {model->object, {model->mesh, .overrides = &blue, .override_count = 1}};
    scene.objects = objects;
    scene.object_count = 2;
    scene.shading = R3D_SHADING_PHONG;
    for (int step = -4; step <= 4; step++) {
        objects[1].world = r3d_mat4_mul(r3d_mat4_translation((r3d_vec3){step * 0.3, 0, 0}),
                                        r3d_mat4_rotation((r3d_vec3){1, 2, 3}, step * 0.4));
        assert_exact(scene, 320, 240, "moving");
    }
    sketch_free(model);
}

static void lines_and_points_in_a_soup_match_the_depth_buffer(void **state) {
    uint64_t seed = 13;
    sketch *model = sketch_start();
    sketch_soup(model, &seed, 40, 0.8, 0.6);
    for (uint32_t i = 0; i < 60; i++) {
        const r3d_vec3 from = random_vec3(&seed, 1.5), to = random_vec3(&seed, 1.5);
        SKETCH(model, i % SKETCH_MATERIALS, from, to);
        SKETCH(model, i % SKETCH_MATERIALS, random_vec3(&seed, 1));
    }
    r3d_scene scene = sketch_scene(model, aside);
    for (uint32_t mode = 0; mode <= R3D_MODE_HIDDEN_LINE; mode++) {
        scene.mode = (r3d_mode)mode;
        scene.line_width = 1 + 2 * (float)mode;
        scene.point_size = 9;
        assert_exact(scene, 320, 240, "strokes");
    }
    sketch_free(model);
}

static void translucent_soups_match_the_reference(void **state) {
    enum { SIZE = 160 };
    uint64_t seed = 14;
    sketch *model = sketch_start();
    for (uint32_t i = 0; i < 5; i++)
        model->materials[i].transparency = 0.5f;
    sketch_soup(model, &seed, 90, 0.6, 0.6);
    r3d_scene scene = sketch_scene(model, ahead);
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = 2;
    for (scene.order = R3D_ORDER_DEPTH; scene.order <= R3D_ORDER_EXACT; scene.order++)
        assert_follows_reference(&scene, SIZE, SIZE, ERROR_BLENDED, "translucent-soup");
    sketch_free(model);
}

static void decals_on_a_pierced_wall_show_from_every_side(void **state) {
    uint64_t seed = 15;
    sketch *model = sketch_start();
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 1.2);
    for (uint32_t i = 0; i < 6; i++)
        sketch_square(model, i % 2 ? GREEN : BLUE, (r3d_vec3){i * 0.3 - 0.75, 0, 0},
                      0.05 + i * 0.04);
    SKETCH(model, WHITE, {-1.5, -0.1, -0.3}, {1.5, -0.05, -0.3}, {0, 0.2, 0.6});
    r3d_scene scene = sketch_scene(model, ahead);
    for (uint32_t view = 0; view < 24; view++) {
        scene.camera.eye = random_eye(&seed, 3);
        assert_exact(scene, 240, 180, "decals");
    }
    sketch_free(model);
}

static void only_faces_that_cross_or_form_a_cycle_are_split(void **state) {
    sketch *layers = sketch_start(), *crossing = sketch_start(), *cycle = sketch_start();
    for (uint32_t i = 0; i < 20; i++)
        SKETCH(layers, i % 3, {i * 0.1 - 1.2, -1, -2.0 + i * 0.01},
               {i * 0.1 - 0.7, -1, -2.0 + i * 0.01}, {i * 0.1 - 1, 1, 0.5 + i * 0.01});
    sketch_crossing(crossing);
    sketch_cycle(cycle);
    assert_int_equal(triangles_drawn(sketch_scene(layers, ahead), 0), 20);
    assert_in_range(triangles_drawn(sketch_scene(crossing, ahead), 0), 3, 4);
    assert_in_range(triangles_drawn(sketch_scene(cycle, (r3d_vec3){0, 0, 5}), 0), 4, 7);
    sketch_free(layers);
    sketch_free(crossing);
    sketch_free(cycle);
}

static void what_many_faces_hide_together_is_left_out(void **state) {
    sketch *alone = sketch_start(), *both = sketch_start();
    sketch_ball(alone, RED, (r3d_vec3){0, 0, 0}, 1, 16);
    sketch_ball(both, RED, (r3d_vec3){0, 0, 0}, 1, 16);
    sketch_ball(both, BLUE, (r3d_vec3){0, 0, -2}, 0.9, 9);
    sketch_square(both, GREEN, (r3d_vec3){0, 0, 0}, 0.6);
    r3d_scene one = sketch_scene(alone, ahead), all = sketch_scene(both, ahead);
    one.cull = R3D_CULL_BACK;
    all.cull = R3D_CULL_NONE;
    assert_int_equal(triangles_drawn(all, R3D_CAN_SUBPIXEL),
                     triangles_drawn(one, R3D_CAN_SUBPIXEL));
    sketch_free(alone);
    sketch_free(both);
}

/* The eye is inside a ball, which a soup pierces: its faces cover every pixel exactly once. */
static void splitting_opens_no_cracks(void **state) {
    uint64_t seed = 16;
    for (uint32_t round = 0; round < 6; round++) {
        sketch *model = sketch_start();
        sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, 1, 8);
        sketch_soup(model, &seed, 300, 1, 0.35);
        const r3d_scene scene = sketch_scene(model, random_eye(&seed, 0.9));
        painter_backend *flat = painter_create(480, 360, round % 2 ? 0 : R3D_CAN_SUBPIXEL);
        flat->rounds = round % 2;
        render_once(&scene, &flat->backend, NULL);
        assert_int_equal(picture_count(flat->image, 0, 0, 480, 360, 0x101010, 0), 0);
        painter_destroy(flat);
        sketch_free(model);
    }
}

static void split_translucent_faces_cover_each_pixel_as_often_as_whole_ones(void **state) {
    sketch *model = sketch_start();
    model->materials[RED].transparency = model->materials[BLUE].transparency = 0.5f;
    sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, 1, 14);
    sketch_ball(model, BLUE, (r3d_vec3){0.01, 0, 0.005}, 1, 11);
    const r3d_scene scene = sketch_scene(model, (r3d_vec3){0.3, 0.2, 0.7});
    painter_backend *flat = painter_create(800, 600, R3D_CAN_SUBPIXEL);
    render_once(&scene, &flat->backend, NULL);
    for (uint32_t i = 0; i < 800 * 600; i++)
        assert_int_equal(flat->layers[i], 2);
    painter_destroy(flat);
    sketch_free(model);
}

static void duplicate_and_degenerate_triangles_are_harmless(void **state) {
    sketch *model = sketch_start();
    for (uint32_t i = 0; i < 1500; i++) {
        sketch_crossing(model);
        SKETCH(model, BLUE, {0, 0, 1}, {0.5, 0.5, 1}, {1, 1, 1});
        SKETCH(model, BLUE, {0, 0, 1}, {0, 0, 1}, {0, 0, 1});
    }
    const r3d_scene scene = sketch_scene(model, aside);
    assert_exact(scene, 64, 48, "duplicates");
    assert_in_range(triangles_drawn(scene, R3D_CAN_SUBPIXEL), 3, 8);
    sketch_free(model);
}

static void thousands_of_translucent_layers_need_no_splitting(void **state) {
    enum { LAYERS = 3000 };
    sketch *model = sketch_start();
    for (uint32_t i = 0; i < SKETCH_MATERIALS; i++)
        model->materials[i].transparency = 0.2f;
    for (uint32_t i = 0; i < LAYERS; i++)
        SKETCH(model, (i + 1) % SKETCH_MATERIALS, {-1, -1, i * 1e-4}, {1, -1, i * 1e-4},
               {0, 1, i * 1e-4});
    r3d_scene scene = sketch_scene(model, ahead);
    const picture actual = draw_in_order(scene, R3D_ORDER_EXACT, 32, 24);
    assert_pictures_match(actual, draw_in_order(scene, R3D_ORDER_FAST, 32, 24), exact, "layers");
    assert_int_equal(actual.stats.triangles_drawn, LAYERS);
    sketch_free(model);
}

/* A cylinder whose ends are fans from one corner of the rim, as CAD programs write them. */
static void sketch_prism(sketch *model, uint32_t sides, bool with_lid) {
    static const double wall[][2] = {{1, -1}, {1, 1}};
    sketch_lathe(model, RED, wall, 2, sides, false);
    for (uint32_t i = 1; i + 1 < sides; i++) {
        const double a = 2 * R3D_PI * i / sides, b = 2 * R3D_PI * (i + 1) / sides;
        SKETCH(model, BLUE, {1, -1, 0}, {cos(b), -1, -sin(b)}, {cos(a), -1, -sin(a)});
        if (with_lid)
            SKETCH(model, GREEN, {1, 1, 0}, {cos(a), 1, -sin(a)}, {cos(b), 1, -sin(b)});
    }
}

static void cylinders_and_cones_of_thousands_of_sides_need_few_cuts(void **state) {
    enum { SIDES = 2000 };
    static const double cone[][2] = {{0, -1}, {1, -1}, {0, 1}};
    const r3d_renderer_desc limited = {.max_pieces = SIDES};
    for (uint32_t i = 0; i < 6; i++) {
        sketch *model = sketch_start();
        for (uint32_t k = 0; k < SKETCH_MATERIALS; k++)
            model->materials[k].transparency = i % 2 ? 0.6f : 0;
        if (i < 4)
            sketch_prism(model, SIDES, i < 2);
        else
            sketch_lathe(model, RED, cone, COUNT(cone), SIDES, true);
        r3d_scene scene = sketch_scene(model, (r3d_vec3){2, 2.2, 3});
        scene.order = R3D_ORDER_EXACT;
        assert_pictures_match(
            draw_with(&scene, (r3d_memory_desc){400, 300, .samples = 1}, &limited),
            draw_in_order(scene, R3D_ORDER_DEPTH, 400, 300), exact, "slivers");
        sketch_free(model);
    }
}

/* The picture is large, so that the lines do not merge. */
static void a_drum_in_hidden_line_mode_needs_no_line_that_is_hidden(void **state) {
    enum { SIDES = 1000 };
    sketch *model = sketch_start();
    sketch_prism(model, SIDES, true);
    r3d_scene scene = sketch_scene(model, (r3d_vec3){2, 2.2, 3});
    scene.mode = R3D_MODE_HIDDEN_LINE;
    scene.cull = R3D_CULL_NONE;
    scene.line_width = 0.25f;
    const uint64_t seen = assert_exact(scene, 1200, 900, "drum").lines_drawn;
    scene.mode = R3D_MODE_WIRE;
    const picture wire = draw_in_order(scene, R3D_ORDER_EXACT, 1200, 900);
    free(wire.pixels);
    /* The lid has a quarter of the edges, the floor a quarter and the wall half. */
    const double facing = acos(1 / sqrt(2 * 2 + 3 * 3)) / R3D_PI;
    assert_near((double)seen / (double)wire.stats.lines_drawn, 0.25 + 0.75 * facing, 0.08);
    sketch_free(model);
}

static void too_many_pieces_is_an_error_that_names_the_way_out(void **state) {
    sketch *model = sketch_start();
    sketch_soup(model, &(uint64_t){17}, 3000, 0, 1);
    r3d_scene scene = sketch_scene(model, aside);
    r3d_renderer *limited = r3d_renderer_create(&(r3d_renderer_desc){.max_pieces = 4321}, NULL);
    painter_backend *flat = painter_create(32, 24, 0);
    r3d_error error;
    assert_int_equal(r3d_render(limited, &scene, &flat->backend, &error), R3D_ERROR_LIMIT);
    assert_contains(error.message, "4321");
    assert_contains(error.message, "R3D_ORDER_FAST");
    assert_int_equal(flat->triangles, 0);
    scene.order = R3D_ORDER_FAST;
    must_render(limited, &scene, &flat->backend);
    assert_true(flat->triangles >= 2990);
    painter_destroy(flat);
    r3d_renderer_destroy(limited);
    sketch_free(model);
}

static void fast_order_is_right_for_layers_and_wrong_for_crossings(void **state) {
    uint64_t seed = 18;
    sketch *layers = sketch_start(), *crossing = sketch_start();
    for (uint32_t i = 0; i < 200; i++)
        sketch_square(layers, i % SKETCH_MATERIALS, random_vec3(&seed, 1), 0.2);
    r3d_scene scene = sketch_scene(layers, ahead);
    assert_pictures_match(draw_in_order(scene, R3D_ORDER_FAST, 160, 120),
                          draw_in_order(scene, R3D_ORDER_DEPTH, 160, 120), exact, "fast");
    sketch_crossing(crossing);
    scene = sketch_scene(crossing, ahead);
    const picture fast = draw_in_order(scene, R3D_ORDER_FAST, 160, 120);
    const picture depth = draw_in_order(scene, R3D_ORDER_DEPTH, 160, 120);
    assert_true(picture_wrong_share(fast, depth, exact) > 0.01);
    free(fast.pixels);
    free(depth.pixels);
    sketch_free(layers);
    sketch_free(crossing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_soups_match_the_depth_buffer),
        cmocka_unit_test(scenes_that_no_sort_can_order_match_the_depth_buffer),
        cmocka_unit_test(well_known_models_match_the_depth_buffer),
        cmocka_unit_test(objects_that_move_through_each_other_stay_in_order),
        cmocka_unit_test(lines_and_points_in_a_soup_match_the_depth_buffer),
        cmocka_unit_test(translucent_soups_match_the_reference),
        cmocka_unit_test(decals_on_a_pierced_wall_show_from_every_side),
        cmocka_unit_test(only_faces_that_cross_or_form_a_cycle_are_split),
        cmocka_unit_test(what_many_faces_hide_together_is_left_out),
        cmocka_unit_test(splitting_opens_no_cracks),
        cmocka_unit_test(split_translucent_faces_cover_each_pixel_as_often_as_whole_ones),
        cmocka_unit_test(duplicate_and_degenerate_triangles_are_harmless),
        cmocka_unit_test(thousands_of_translucent_layers_need_no_splitting),
        cmocka_unit_test(cylinders_and_cones_of_thousands_of_sides_need_few_cuts),
        cmocka_unit_test(a_drum_in_hidden_line_mode_needs_no_line_that_is_hidden),
        cmocka_unit_test(too_many_pieces_is_an_error_that_names_the_way_out),
        cmocka_unit_test(fast_order_is_right_for_layers_and_wrong_for_crossings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
