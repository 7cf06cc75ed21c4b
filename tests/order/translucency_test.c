/* Blending in depth order at each sample, as the memory backend does under a depth test. */
#include "conformance/sketch.h"

enum { WIDTH = 160, HEIGHT = 120 };

/* With a limit that any splitting would pass. */
static picture draw_whole(r3d_scene scene, uint32_t samples) {
    return draw_with(&scene, (r3d_memory_desc){WIDTH, HEIGHT, .samples = samples},
                     &(r3d_renderer_desc){.max_pieces = 1});
}

static sketch *glass(float transparency) {
    sketch *model = sketch_start();
    for (uint32_t i = 0; i < SKETCH_MATERIALS; i++)
        model->materials[i].transparency = transparency;
    return model;
}

/* The same crossing cards for any `step` that shares no factor with their number. */
static sketch *cards(uint32_t count, uint32_t step) {
    sketch *model = glass(0.6f);
    sketch_checks(model, 90);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t i = k * step % count;
        uint64_t seed = 1000 + i * 7919;
        const r3d_vec3 middle = random_vec3(&seed, 0.4), a = random_vec3(&seed, 0.7),
                       b = random_vec3(&seed, 0.7);
        SKETCH(model, i % SKETCH_MATERIALS, r3d_vec3_add(middle, a), r3d_vec3_add(middle, b),
               r3d_vec3_sub(middle, a));
    }
    return model;
}

static void the_order_of_the_file_makes_no_difference(void **state) {
    sketch *first = cards(701, 1), *second = cards(701, 263);
    r3d_scene scenes[2] = {sketch_scene(first, aside), sketch_scene(second, aside)};
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        const picture a = draw_whole(scenes[0], samples);
        assert_in_range(a.stats.triangles_drawn, 690, 750);
        assert_true(picture_count(a, 0, 0, WIDTH, HEIGHT, 0x101010, 0) < WIDTH * HEIGHT * 0.7);
        assert_pictures_match(a, draw_whole(scenes[1], samples), (tolerance){0, 0, 0}, "shuffled");
    }
    sketch_free(first);
    sketch_free(second);
}

static void the_picture_is_that_of_exact_order(void **state) {
    sketch *model = cards(61, 1);
    model->materials[RED].transparency = 0;
    r3d_scene scene = sketch_scene(model, aside);
    for (uint32_t i = 0; i < 4; i++) {
        const r3d_memory_desc target = {WIDTH, HEIGHT, .samples = i % 2 ? 4 : 1};
        scene.camera.projection = i / 2 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
        scene.order = R3D_ORDER_AUTO;
        const picture sorted = draw_whole(scene, target.samples);
        /* A backend that cannot sort gets the faces cut and in order. */
        const picture ordered = draw_lacking(&scene, target, NULL, R3D_CAN_SORT);
        assert_true(ordered.stats.triangles_drawn > 200);
        scene.order = R3D_ORDER_EXACT;
        const picture exact = draw_with(&scene, target, NULL);
        /* A piece is shaded at other places in a pixel than its whole face is. */
        const tolerance allowed = {0, i % 2 ? 12 : 2, 0.01};
        assert_true(picture_wrong_share(ordered, sorted, allowed) <= allowed.share);
        assert_pictures_match(exact, sorted, allowed, "sorted");
        free(ordered.pixels);
    }
    sketch_free(model);
}

static void each_sample_of_a_pixel_has_its_own_order(void **state) {
    sketch *model = glass(0.5f);
    model->materials[RED].diffuse = (r3d_color){1, 0, 0};
    model->materials[BLUE].diffuse = (r3d_color){0, 0, 1};
    /* They cross down the middle of a column of pixels, with red nearer on the right. */
    SKETCH(model, RED, {-19.5, -20, -20}, {20.5, -20, 20}, {20.5, 20, 20}, {-19.5, 20, -20});
    SKETCH(model, BLUE, {-19.5, -20, 20}, {20.5, -20, -20}, {20.5, 20, -20}, {-19.5, 20, 20});
    r3d_scene scene = sketch_scene(model, (r3d_vec3){0, 0, 100});
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = HEIGHT;
    scene.background = (r3d_color){0, 0, 0};
    const picture image = draw_whole(scene, 4);
    const uint32_t x = WIDTH / 2, y = HEIGHT / 2 - 20, expected[] = {0x400080, 0x600060, 0x800040};
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(picture_count(image, x - 1 + i, y, x + i, y + 40, expected[i], 1), 40);
    free(image.pixels);
    sketch_free(model);
}

static void the_later_of_coplanar_faces_is_on_top_from_every_side(void **state) {
    uint64_t seed = 21;
    sketch *model = glass(0.5f);
    model->materials[RED].diffuse = (r3d_color){1, 0, 0};
    model->materials[BLUE].diffuse = (r3d_color){0, 0, 1};
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 1.2);
    SKETCH(model, BLUE, {-0.9, -0.7, 0}, {0.8, -0.9, 0}, {1, 0.5, 0}, {0.1, 1, 0}, {-1, 0.4, 0});
    r3d_scene scene = sketch_scene(model, ahead);
    scene.background = (r3d_color){0, 0, 0};
    for (uint32_t view = 0; view < 24; view++) {
        scene.camera.eye = random_vec3(&seed, 2.5);
        scene.camera.eye.z = view % 2 ? 1.5 : -1.5;
        const picture image = draw_whole(scene, 1);
        assert_true(picture_count(image, 0, 0, WIDTH, HEIGHT, 0x400080, 1) > 1000);
        assert_int_equal(picture_count(image, 0, 0, WIDTH, HEIGHT, 0x800040, 1), 0);
        free(image.pixels);
    }
    sketch_free(model);
}

static void more_layers_than_a_tile_holds_are_all_blended(void **state) {
    enum { LAYERS = 9001, RED_AT = LAYERS - 2 };
    sketch *model = glass(0.5f);
    model->materials[RED].diffuse = (r3d_color){1, 0, 0};
    model->materials[BLUE].diffuse = (r3d_color){0, 0, 1};
    model->materials[GREEN].diffuse = (r3d_color){0, 1, 0};
    /* Nearly all are too faint to see, so the farthest shows through them. */
    model->materials[WHITE].transparency = 0.9999f;
    for (uint32_t k = 0; k < LAYERS; k++) {
        const uint32_t i = k * 4001 % LAYERS;
        const double z = i * 1e-4;
        SKETCH(model,
               i == 0            ? GREEN
               : i == RED_AT     ? RED
               : i == RED_AT + 1 ? BLUE
                                 : WHITE,
               {-0.1, -0.1, z}, {0.1, -0.1, z}, {0, 0.1, z});
    }
    r3d_scene scene = sketch_scene(model, ahead);
    scene.background = (r3d_color){0, 0, 0};
    const picture image = draw_whole(scene, 1);
    assert_int_equal(
        picture_count(image, WIDTH / 2, HEIGHT / 2, WIDTH / 2 + 1, HEIGHT / 2 + 1, 0x402080, 1), 1);
    free(image.pixels);
    sketch_free(model);
}

static size_t backend_bytes(r3d_scene scene, uint32_t side) {
    allocation_counter counter = {0};
    const r3d_memory_desc target = {side, side, .samples = 1,
                                    .allocator = counting_allocator(&counter)};
    free(draw_with(&scene, target, &(r3d_renderer_desc){.threads.count = 1}).pixels);
    return counter.peak;
}

static void memory_grows_with_neither_the_frame_nor_the_layers(void **state) {
    sketch *few = cards(7, 1), *many = cards(211, 1);
    const size_t small = backend_bytes(sketch_scene(few, aside), 64);
    assert_in_range(backend_bytes(sketch_scene(many, aside), 512), small, small + 70000);
    sketch_free(few);
    sketch_free(many);
}

/* More than a pixel has room for at first, and more than a tile has. */
static void thousands_of_layers_that_show_are_blended_in_depth_order(void **state) {
    enum { LAYERS = 2501 };
    sketch *model = glass(0.8f);
    const r3d_color colors[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double expected[3] = {0, 0, 0};
    for (uint32_t k = 0; k < LAYERS; k++) {
        const uint32_t i = k * 1201 % LAYERS;
        const double z = i * 2e-4;
        SKETCH(model, i * i % 7 % 3, {-0.2, -0.2, z}, {0.2, -0.2, z}, {0, 0.2, z});
        for (uint32_t c = 0; c < 3; c++) {
            model->materials[c].diffuse = colors[c];
            expected[c] = 0.8 * expected[c] + 0.2 * (k * k % 7 % 3 == c);
        }
    }
    r3d_scene scene = sketch_scene(model, ahead);
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        const picture image = draw_whole(scene, samples);
        /* Each layer rounds by half a level, and leaves four fifths of what was there. */
        assert_pixel(image, WIDTH / 2, HEIGHT / 2, expected[0], expected[1], expected[2], 2.5);
        free(image.pixels);
    }
    sketch_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_the_file_makes_no_difference),
        cmocka_unit_test(the_picture_is_that_of_exact_order),
        cmocka_unit_test(each_sample_of_a_pixel_has_its_own_order),
        cmocka_unit_test(the_later_of_coplanar_faces_is_on_top_from_every_side),
        cmocka_unit_test(more_layers_than_a_tile_holds_are_all_blended),
        cmocka_unit_test(memory_grows_with_neither_the_frame_nor_the_layers),
        cmocka_unit_test(thousands_of_layers_that_show_are_blended_in_depth_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
