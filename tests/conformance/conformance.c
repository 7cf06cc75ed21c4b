#include "conformance/picture.h"
#include "conformance/sketch.h"

enum { WIDTH = 240, HEIGHT = 180 };

typedef struct fixture {
    const conformance_subject *subject;
    r3d_renderer *renderer;
    r3d_backend *backend;
    uint32_t width, height;
    sketch *model;
} fixture;

static const r3d_vec3 ahead = {0, 0, 3.2}, aside = {1.1, 1.3, 2.8};

static int set_up(void **state) {
    fixture *f = malloc(sizeof *f);
    if (!f)
        return 1;
    *f = (fixture){*state, r3d_renderer_create(NULL, NULL), NULL, WIDTH, HEIGHT, sketch_start()};
    *state = f;
    return 0;
}

static void destroy_backend(fixture *f) {
    if (f->backend && f->subject->destroy)
        f->subject->destroy(f->subject->user, f->backend);
    else
        r3d_backend_destroy(f->backend);
    f->backend = NULL;
}

static int tear_down(void **state) {
    fixture *f = *state;
    destroy_backend(f);
    r3d_renderer_destroy(f->renderer);
    sketch_free(f->model);
    free(f);
    return 0;
}

static picture draw(fixture *f, r3d_scene scene) {
    if (!f->backend)
        f->backend = f->subject->create(f->subject->user, f->width, f->height);
    assert_non_null(f->backend);
    scene.order = f->subject->order;
    must_render(f->renderer, &scene, f->backend);
    const picture image = picture_blank(f->width, f->height);
    f->subject->read(f->subject->user, f->backend, image.rgba);
    return image;
}

static void compare(fixture *f, r3d_scene scene, tolerance allowed, const char *what) {
    const picture actual = draw(f, scene);
    if (scene.shading == R3D_SHADING_PHONG && !f->subject->lights_pixels)
        scene.shading = R3D_SHADING_GOURAUD;
    const picture expected = picture_draw(f->renderer, scene, R3D_ORDER_DEPTH, f->width, f->height);
    char name[128];
    snprintf(name, sizeof name, "%s-%s", f->subject->name, what);
    const uint32_t blank = picture_count(expected, 0, 0, f->width, f->height, 0x101010, 0);
    assert_pictures_match(actual, expected, allowed, name);
    assert_true(blank <= f->width * f->height * 0.97);
}

static void assert_all_of(fixture *f, r3d_scene scene, uint32_t rgb, int levels) {
    const picture image = draw(f, scene);
    const uint32_t count = picture_count(image, 0, 0, f->width, f->height, rgb, levels);
    free(image.rgba);
    assert_int_equal(count, f->width * f->height);
}

/* One unit is one pixel, with the origin in the middle. */
static r3d_scene pixel_scene(fixture *f) {
    r3d_scene scene = sketch_scene(f->model, (r3d_vec3){0, 0, 500});
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = HEIGHT;
    return scene;
}

/* Uneven triangles, many with corners on pixel centres, that more than fill the picture. */
static void sketch_sheet(sketch *model, uint32_t material) {
    enum { CELLS = 14, CELL = 22 };
    r3d_vec3 at[CELLS + 1][CELLS + 1];
    uint64_t seed = 5;
    for (int y = 0; y <= CELLS; y++) {
        for (int x = 0; x <= CELLS; x++) {
            const r3d_vec3 off = random_vec3(&seed, 5);
            at[y][x] =
                (r3d_vec3){(x - CELLS / 2.0) * CELL + (x % 2 ? off.x : floor(off.x) + 0.5),
                           (y - CELLS / 2.0) * CELL + (x % 2 ? off.y : floor(off.y) + 0.5), 0};
        }
    }
    for (int y = 0; y < CELLS; y++) {
        for (int x = 0; x < CELLS; x++) {
            SKETCH(model, material, at[y][x], at[y][x + 1], at[y + 1][x + 1]);
            SKETCH(model, material, at[y][x], at[y + 1][x + 1], at[y + 1][x]);
        }
    }
}

static void sketch_floor(sketch *model, uint32_t material, double half) {
    SKETCH(model, material, {-half, -0.5, half}, {half, -0.5, half}, {half, -0.5, -half},
           {-half, -0.5, -half});
}

static void an_empty_scene_is_all_background(void **state) {
    const r3d_scene scene = {.camera.eye = ahead, .background = r3d_color_hex(0x3060c0)};
    assert_all_of(*state, scene, 0x3060c0, 0);
}

static void a_frame_leaves_nothing_to_the_next(void **state) {
    fixture *f = *state;
    sketch_crossing(f->model);
    r3d_scene scene = sketch_scene(f->model, ahead);
    compare(f, scene, f->subject->plain, "first-frame");
    scene.object_count = 0;
    assert_all_of(f, scene, 0x101010, 0);
}

static void edges_through_pixel_centres_follow_the_fill_rule(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 6; i++)
        sketch_square(f->model, i, (r3d_vec3){i % 3 * 41.0 - 41, i < 3 ? -20.0 : 21.0, 0}, 20.5);
    tolerance strict = f->subject->plain;
    strict.share = strict.reach ? strict.share : 0;
    compare(f, pixel_scene(f), strict, "fill-rule");
}

static void no_background_shows_between_triangles(void **state) {
    fixture *f = *state;
    sketch_sheet(f->model, WHITE);
    assert_all_of(f, pixel_scene(f), 0xffffff, f->subject->plain.levels / 4);
}

static void translucent_neighbours_blend_each_pixel_once(void **state) {
    fixture *f = *state;
    f->model->materials[WHITE].transparency = 0.5f;
    sketch_sheet(f->model, WHITE);
    assert_all_of(f, pixel_scene(f), 0x888888, 2);
}

static void faces_are_clipped_to_the_picture_and_the_eye(void **state) {
    fixture *f = *state;
    sketch_floor(f->model, GREEN, 1e4);
    SKETCH(f->model, RED, {-0.2, 0, 9}, {-9, 4, -3}, {0.1, 9, -2});
    SKETCH(f->model, BLUE, {0.4, 0, 0}, {1e3, -0.4, 0}, {1e3, 300, -1});
    compare(f, sketch_scene(f->model, ahead), f->subject->plain, "clipping");
}

static void crossing_faces_show_what_is_nearest(void **state) {
    fixture *f = *state;
    sketch_crossing(f->model);
    compare(f, sketch_scene(f->model, ahead), f->subject->plain, "crossing");
}

static void a_cycle_of_faces_shows_what_is_nearest(void **state) {
    fixture *f = *state;
    sketch_cycle(f->model);
    compare(f, sketch_scene(f->model, ahead), f->subject->plain, "cycle");
}

static void a_soup_shows_what_is_nearest_in_both_projections(void **state) {
    fixture *f = *state;
    sketch_soup(f->model, &(uint64_t){1}, 60, 0.7, 0.7);
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, f->subject->plain, "soup");
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    compare(f, scene, f->subject->plain, "soup-orthographic");
}

static void a_large_floor_hides_nothing_that_stands_on_it(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 5; i++)
        sketch_ball(f->model, i, (r3d_vec3){i * 0.8 - 1.6, -0.4, 0.5 - i * i * 0.4}, 0.35, 5);
    sketch_floor(f->model, WHITE, 30);
    compare(f, sketch_scene(f->model, aside), f->subject->plain, "floor");
}

static void the_later_of_coplanar_faces_shows(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 4; i++)
        sketch_square(f->model, i, (r3d_vec3){i * 0.25 - 0.3, i * 0.1, 0}, 1 - i * 0.2);
    compare(f, sketch_scene(f->model, aside), f->subject->plain, "coplanar");
}

static void each_shading_matches(void **state) {
    fixture *f = *state;
    f->model->materials[RED].specular = (r3d_color){0.5f, 0.5f, 0.5f};
    f->model->materials[RED].shininess = 12;
    f->model->materials[BLUE].emission = (r3d_color){0.2f, 0.2f, 0};
    sketch_ball(f->model, RED, (r3d_vec3){-0.5, 0, 0}, 0.9, 10);
    sketch_ball(f->model, BLUE, (r3d_vec3){0.6, 0, 0}, 0.7, 8);
    r3d_scene scene = sketch_scene(f->model, aside);
    static const char *const names[] = {"phong", "gouraud", "flat", "unlit"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        scene.shading = (r3d_shading)i;
        compare(f, scene, f->subject->shaded, names[i]);
    }
}

static void vertex_colours_blend_in_perspective(void **state) {
    fixture *f = *state;
    f->model->colored = true;
    sketch_floor(f->model, WHITE, 2.5);
    compare(f, sketch_scene(f->model, ahead), f->subject->shaded, "vertex-colours");
}

static void each_wire_mode_matches(void **state) {
    fixture *f = *state;
    sketch_ball(f->model, RED, (r3d_vec3){-0.4, 0, 0}, 1, 5);
    sketch_ball(f->model, BLUE, (r3d_vec3){0.7, 0, 0.3}, 0.6, 4);
    r3d_scene scene = sketch_scene(f->model, aside);
    scene.wire_color = &(r3d_color){1, 1, 1};
    static const char *const names[] = {"solid", "wire", "solid-wire", "hidden-line"};
    for (uint32_t i = R3D_MODE_WIRE; i < COUNT(names); i++) {
        scene.mode = (r3d_mode)i;
        compare(f, scene, f->subject->lines, names[i]);
    }
}

static void lines_and_points_pass_through_faces_at_any_width(void **state) {
    fixture *f = *state;
    sketch_square(f->model, BLUE, (r3d_vec3){0, 0, 0}, 0.8);
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 12; i++) {
        const r3d_vec3 from = random_vec3(&seed, 1.4), to = random_vec3(&seed, 1.4);
        SKETCH(f->model, i % 2 ? YELLOW : RED, from, to);
        SKETCH(f->model, WHITE, random_vec3(&seed, 1));
    }
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, f->subject->lines, "thin-lines");
    scene.line_width = 6;
    scene.point_size = 11;
    compare(f, scene, f->subject->lines, "wide-lines");
}

static void a_texture_is_lit_and_stays_straight_in_perspective(void **state) {
    fixture *f = *state;
    sketch_checks(f->model, 255);
    f->model->materials[WHITE].specular = (r3d_color){0.3f, 0.3f, 0.3f};
    f->model->materials[WHITE].shininess = 2;
    sketch_floor(f->model, WHITE, 1.6);
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, f->subject->shaded, "texture");
    scene.shading = R3D_SHADING_GOURAUD;
    compare(f, scene, f->subject->shaded, "lit-texture");
}

static void a_clamped_texture_extends_its_border(void **state) {
    fixture *f = *state;
    sketch_checks(f->model, 255);
    f->model->materials[WHITE].clamp = true;
    sketch_square(f->model, WHITE, (r3d_vec3){0.4, 0.3, 0}, 1);
    compare(f, sketch_scene(f->model, ahead), f->subject->shaded, "clamp");
}

static void compare_see_through(fixture *f, uint8_t alpha, const char *what) {
    sketch_checks(f->model, alpha);
    sketch_square(f->model, WHITE, (r3d_vec3){0, 0, 0.1}, 0.9);
    sketch_crossing(f->model);
    compare(f, sketch_scene(f->model, aside), f->subject->shaded, what);
}

static void a_cut_out_shows_what_is_behind_its_holes(void **state) {
    compare_see_through(*state, 0, "cut-out");
}

static void a_texture_blends_by_its_alpha(void **state) {
    compare_see_through(*state, 110, "texture-alpha");
}

static void a_mask_cuts_holes_in_a_texture(void **state) {
    fixture *f = *state;
    uint8_t stripes[16][4] = {{0}};
    for (uint32_t i = 0; i < 16; i++)
        stripes[i][3] = i / 4 % 2 ? 0 : 255;
    r3d_texture *mask =
        r3d_texture_create(&(r3d_texture_desc){.width = 16, .height = 1, .pixels = stripes}, NULL);
    f->model->materials[WHITE].mask_map.texture = mask;
    compare_see_through(f, 255, "mask");
    r3d_texture_destroy(mask);
}

static void a_point_shows_while_any_of_it_is_in_the_picture(void **state) {
    fixture *f = *state;
    SKETCH(f->model, RED, {-WIDTH / 2.0 - 5, 0, 0});
    SKETCH(f->model, BLUE, {0, -HEIGHT / 2.0 - 20, 0});
    r3d_scene scene = pixel_scene(f);
    scene.point_size = 60;
    compare(f, scene, f->subject->plain, "points-outside");
}

static void translucent_faces_blend_from_back_to_front(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 4; i++)
        f->model->materials[i].transparency = 0.3f + 0.1f * (float)i;
    sketch_soup(f->model, &(uint64_t){2}, 24, 0.5, 0.9);
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, f->subject->plain, "translucent");
    scene.shading = R3D_SHADING_GOURAUD;
    compare(f, scene, f->subject->shaded, "lit-translucent");
}

static void the_picture_follows_each_new_size(void **state) {
    static const uint32_t sizes[][2] = {{331, 203}, {97, 260}, {1, 1}, {WIDTH, HEIGHT}};
    fixture *f = *state;
    sketch_crossing(f->model);
    const r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, f->subject->plain, "before-resizing");
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        f->width = sizes[i][0];
        f->height = sizes[i][1];
        if (f->subject->resize)
            f->backend = f->subject->resize(f->subject->user, f->backend, f->width, f->height);
        else
            destroy_backend(f);
        if (f->width > 1)
            compare(f, scene, f->subject->plain, "resized");
        else
            assert_all_of(f, (r3d_scene){.camera.eye = ahead, .background = {1, 0, 0}}, 0xff0000,
                          0);
    }
}

int conformance_run(const conformance_subject *subject) {
    conformance_subject own = *subject;
#define CLAIM(name) cmocka_unit_test_prestate_setup_teardown(name, set_up, tear_down, &own)
    const struct CMUnitTest tests[] = {
        CLAIM(an_empty_scene_is_all_background),
        CLAIM(a_frame_leaves_nothing_to_the_next),
        CLAIM(edges_through_pixel_centres_follow_the_fill_rule),
        CLAIM(no_background_shows_between_triangles),
        CLAIM(translucent_neighbours_blend_each_pixel_once),
        CLAIM(faces_are_clipped_to_the_picture_and_the_eye),
        CLAIM(crossing_faces_show_what_is_nearest),
        CLAIM(a_cycle_of_faces_shows_what_is_nearest),
        CLAIM(a_soup_shows_what_is_nearest_in_both_projections),
        CLAIM(a_large_floor_hides_nothing_that_stands_on_it),
        CLAIM(the_later_of_coplanar_faces_shows),
        CLAIM(each_shading_matches),
        CLAIM(vertex_colours_blend_in_perspective),
        CLAIM(each_wire_mode_matches),
        CLAIM(lines_and_points_pass_through_faces_at_any_width),
        CLAIM(a_texture_is_lit_and_stays_straight_in_perspective),
        CLAIM(a_clamped_texture_extends_its_border),
        CLAIM(a_cut_out_shows_what_is_behind_its_holes),
        CLAIM(a_texture_blends_by_its_alpha),
        CLAIM(a_mask_cuts_holes_in_a_texture),
        CLAIM(a_point_shows_while_any_of_it_is_in_the_picture),
        CLAIM(translucent_faces_blend_from_back_to_front),
        CLAIM(the_picture_follows_each_new_size),
    };
    print_message("Conformance of %s\n", subject->name);
    return cmocka_run_group_tests_name(subject->name, tests, NULL, NULL);
}
