/* Wireframes, lines and points. */
#include "conformance/sketch.h"
#include "shapes.h"

static const r3d_color white = {1, 1, 1};

static void a_polygon_shows_its_edges_and_not_its_diagonals(void **state) {
    r3d_mesh *square = make_square(colored(0, 0, 1));
    const r3d_object object = {.mesh = square, .world = placed(0.5, -0.5, 0, 10)};
    for (int mode = R3D_MODE_WIRE; mode <= R3D_MODE_HIDDEN_LINE; mode++) {
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = flat_camera(40),
                                 .mode = (r3d_mode)mode,
                                 .shading = R3D_SHADING_UNLIT,
                                 .wire_color = &white};
        const picture p = draw(&scene, 40, 40);
        for (int y = 0; y < 40; y++) {
            for (int x = 0; x < 40; x++) {
                const int ring = abs(x - 20) > abs(y - 20) ? abs(x - 20) : abs(y - 20);
                assert_pixel(p, x, y, ring == 10, ring == 10,
                             ring == 10 || (ring < 10 && mode == R3D_MODE_SOLID_WIRE), 0);
            }
        }
        free(p.pixels);
    }
    r3d_mesh_destroy(square);
}

/* How many of nine points along the cube's edge are drawn. */
static int points_drawn(picture p, const r3d_scene *scene, r3d_vec3 middle, r3d_vec3 along) {
    const r3d_mat4 view =
        r3d_mat4_look_at(scene->camera.eye, scene->camera.target, (r3d_vec3){0, 1, 0});
    int count = 0;
    for (int i = -4; i <= 4; i++) {
        const r3d_vec3 v =
            r3d_mat4_point(view, r3d_vec3_add(middle, r3d_vec3_scale(along, i / 6.0)));
        count += *pixel_at(p, (uint32_t)(200 + 200 * v.x / -v.z),
                           (uint32_t)(200 - 200 * v.y / -v.z)) == 255;
    }
    return count;
}

static void hidden_line_mode_draws_just_the_edges_that_are_seen(void **state) {
    const r3d_vec3 eyes[] = {{2, 2.2, 2.4}, {-3, 1.6, 2}, {0.3, -2.5, -2}, {0.2, 0.3, 3}};
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_object object = {.mesh = cube};
    for (size_t i = 0; i < 2 * COUNT(eyes); i++) {
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = {.eye = eyes[i / 2], .fov_degrees = 90},
                                 .mode = i % 2 ? R3D_MODE_HIDDEN_LINE : R3D_MODE_WIRE,
                                 .wire_color = &white,
                                 .line_width = 2};
        const picture p = draw(&scene, 400, 400);
        for (int edge = 0; edge < 12; edge++) {
            double a[3] = {0}, b[3] = {0}, c[3] = {0};
            a[edge % 3] = 1;
            b[(edge + 1) % 3] = edge / 3 & 1 ? 1 : -1;
            c[(edge + 2) % 3] = edge / 3 & 2 ? 1 : -1;
            const r3d_vec3 one = {b[0], b[1], b[2]}, other = {c[0], c[1], c[2]};
            const bool seen = i % 2 == 0 || r3d_vec3_dot(one, eyes[i / 2]) > 1 ||
                              r3d_vec3_dot(other, eyes[i / 2]) > 1;
            /* One point of a hidden edge may fall where a seen edge crosses it. */
            assert_in_range(
                points_drawn(p, &scene, r3d_vec3_add(one, other), (r3d_vec3){a[0], a[1], a[2]}),
                seen ? 9 : 0, seen ? 9 : 1);
        }
        free(p.pixels);
    }
    r3d_mesh_destroy(cube);
}

static void hidden_line_faces_stay_see_through(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_object object = {.mesh = cube};
    const picture p = draw(&(r3d_scene){.objects = &object,
                                        .object_count = 1,
                                        .camera = flat_camera(4.1),
                                        .mode = R3D_MODE_HIDDEN_LINE,
                                        .background_transparency = 1},
                           41, 41);
    assert_int_equal(pixel_at(p, 20, 20)[3], 0);
    assert_int_equal(pixel_at(p, 10, 20)[3], 255);
    free(p.pixels);
    r3d_mesh_destroy(cube);
}

static void lines_and_points_have_their_width_and_colours(void **state) {
    const float positions[] = {-10, 0, 0, 10, 0, 0, 0, 10, 0},
                colors[] = {1, 0, 0, 0, 0, 1, 0, 1, 0};
    const r3d_mesh_section sections[] = {{.index_count = 2, .corners = 2},
                                         {.index_count = 1, .corners = 1}};
    r3d_mesh *mesh = must_create(&(r3d_mesh_desc){.vertex_count = 3,
                                                  .positions = positions,
                                                  .colors = colors,
                                                  .section_count = 2,
                                                  .sections = sections});
    const r3d_object object = {.mesh = mesh};
    const picture p = draw(&(r3d_scene){.objects = &object,
                                        .object_count = 1,
                                        .camera = flat_camera(40),
                                        .line_width = 4,
                                        .point_size = 6},
                           40, 40);
    assert_int_equal(lit_pixels(p), 24 * 4 + 6 * 6);
    assert_pixel(p, 20, 10, 0, 1, 0, 0);
    assert_pixel(p, 8, 20, 1, 0, 0, 8);
    assert_pixel(p, 20, 20, 0.5, 0, 0.5, 8);
    free(p.pixels);
    r3d_mesh_destroy(mesh);
}

static void a_line_that_passes_behind_the_eye_is_drawn_to_the_border(void **state) {
    const float positions[] = {0, -1, -2, 0, -1, 50};
    const r3d_mesh_section line = {.index_count = 2, .corners = 2};
    r3d_mesh *mesh = must_create(&(r3d_mesh_desc){
        .vertex_count = 2, .positions = positions, .section_count = 1, .sections = &line});
    const r3d_object object = {.mesh = mesh};
    const picture p = draw(&(r3d_scene){.objects = &object,
                                        .object_count = 1,
                                        .camera = {.target = {0, 0, -1}, .fov_degrees = 90},
                                        .line_width = 2},
                           40, 40);
    assert_int_equal(lit_pixels(p), 2 * 11);
    assert_pixel(p, 20, 39, 0.8, 0.8, 0.8, 0);
    free(p.pixels);
    r3d_mesh_destroy(mesh);
}

static void strokes_of_every_width_among_faces_follow_the_reference(void **state) {
    static const float widths[] = {0.4f, 1, 2.5f, 9};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 4 * COUNT(widths); i++) {
        sketch *model = sketch_start();
        sketch_square(model, BLUE, (r3d_vec3){0, 0, 0}, 0.7);
        for (uint32_t k = 0; k < 20; k++) {
            const r3d_vec3 from = random_vec3(&seed, 1.5),
                           run = random_vec3(&seed, k % 2 ? 3 : 0.1);
            SKETCH(model, k % 2 ? YELLOW : RED, from, r3d_vec3_add(from, run));
            SKETCH(model, GREEN, random_vec3(&seed, 2));
        }
        r3d_scene scene = sketch_scene(model, aside);
        scene.camera.projection = i & 1 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
        scene.mode = i & 2 ? R3D_MODE_HIDDEN_LINE : R3D_MODE_SOLID;
        scene.background_transparency = i & 2 ? 1 : 0;
        scene.wire_color = &white;
        scene.line_width = scene.point_size = widths[i / 4];
        assert_follows_reference(&scene, 150, 100, ERROR_PLAIN, "strokes");
        sketch_free(model);
    }
}

/* The faces are small beside the width, so their planes alone would hide lines that lie on them. */
static void wide_lines_on_a_fine_surface_have_their_leeway(void **state) {
    sketch *model = sketch_start();
    model->triangulated = true;
    sketch_ball(model, BLUE, (r3d_vec3){0, 0, 0}, 1, 40);
    for (uint32_t i = 0; i < 24; i++) {
        /* From just above the surface to a little below it. */
        const double angle = i * 0.26, radius = 1.01 - i * 0.003;
        SKETCH(model, YELLOW, {radius * sin(angle), 0, radius * cos(angle)},
               {0.98 * radius * sin(angle), 0.2 * radius, 0.98 * radius * cos(angle)});
    }
    r3d_scene scene = sketch_scene(model, ahead);
    scene.line_width = 5;
    for (int i = 0; i < 2; i++) {
        scene.camera.projection = (r3d_projection)i;
        assert_follows_reference(&scene, 120, 120, ERROR_PLAIN, "leeway");
    }
    sketch_free(model);
}

/* Dense enough for a tile to draw its batches from near to far. With `twice`, a green cloud comes
 * before a red one, at the same places. */
static sketch *dense_cloud(bool twice) {
    sketch *model = sketch_start();
    for (uint32_t copy = !twice; copy < 2; copy++) {
        uint64_t seed = 31;
        for (uint32_t i = 0; i < 3000; i++)
            SKETCH(model, copy ? (twice ? RED : i % 3) : GREEN, random_vec3(&seed, 0.9));
    }
    return model;
}

static void points_of_any_size_follow_the_reference_with_every_instruction_set(void **state) {
    const float sizes[] = {1, 1.5f, 3, 4.3f, 9};
    sketch *model = dense_cloud(false);
    r3d_scene scene = sketch_scene(model, aside);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        scene.point_size = sizes[i];
        assert_true(assert_follows_reference(&scene, 70, 50, ERROR_PLAIN, "cloud") > 500);
        const r3d_memory_desc target = {70, 50, .samples = i % 2 ? 1 : 4};
        for (r3d_simd simd = R3D_SIMD_SCALAR; simd < R3D_SIMD_COUNT; simd++)
            if (r3d_simd_available(simd))
                assert_int_equal(
                    differing(draw_with(&scene, target, NULL),
                              draw_with(&scene, target, &(r3d_renderer_desc){.simd = simd}), 0),
                    0);
    }
    sketch_free(model);
}

static void of_two_clouds_in_one_place_the_later_shows(void **state) {
    sketch *model = dense_cloud(true);
    model->materials[RED].diffuse = (r3d_color){1, 0, 0};
    model->materials[GREEN].diffuse = (r3d_color){0, 1, 0};
    const r3d_scene scene = sketch_scene(model, aside);
    const picture p = draw(&scene, 60, 60);
    assert_true(picture_count(p, 0, 0, 60, 60, 0xFF0000, 0) > 1000);
    assert_int_equal(picture_count(p, 0, 0, 60, 60, 0x00FF00, 0), 0);
    free(p.pixels);
    sketch_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polygon_shows_its_edges_and_not_its_diagonals),
        cmocka_unit_test(hidden_line_mode_draws_just_the_edges_that_are_seen),
        cmocka_unit_test(hidden_line_faces_stay_see_through),
        cmocka_unit_test(lines_and_points_have_their_width_and_colours),
        cmocka_unit_test(a_line_that_passes_behind_the_eye_is_drawn_to_the_border),
        cmocka_unit_test(strokes_of_every_width_among_faces_follow_the_reference),
        cmocka_unit_test(wide_lines_on_a_fine_surface_have_their_leeway),
        cmocka_unit_test(points_of_any_size_follow_the_reference_with_every_instruction_set),
        cmocka_unit_test(of_two_clouds_in_one_place_the_later_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
