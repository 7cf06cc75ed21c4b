/* The SVG as a viewer paints it. The argument is the path of rsvg-convert. */
#include "conformance/conformance.h"
#include "conformance/sketch.h"

#include <r3d/svg.h>
#include <sys/stat.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __clang_analyzer__
#undef STB_IMAGE_IMPLEMENTATION
#undef STB_IMAGE_STATIC
#endif
#include <stb_image.h>

static const char *viewer;

static r3d_backend *create(void *user, uint32_t width, uint32_t height) {
    const r3d_svg_desc desc = {
        .width = width, .height = height, .path = "viewed.svg", .aliased = *(const bool *)user};
    return r3d_svg_backend(&desc, NULL);
}

static void view_zoomed(double zoom, uint8_t *rgba) {
    char command[1024];
    snprintf(command, sizeof command, "'%s' --zoom %g viewed.svg -o viewed.png", viewer, zoom);
    assert_int_equal(system(command), 0);
    int width = 0, height = 0, channels;
    uint8_t *pixels = stbi_load("viewed.png", &width, &height, &channels, 4);
    assert_non_null(pixels);
    memcpy(rgba, pixels, (size_t)4 * (size_t)width * (size_t)height);
    stbi_image_free(pixels);
}

static void view(void *user, r3d_backend *backend, uint8_t *rgba) { view_zoomed(1, rgba); }

/* The zoom must give whole pixels. */
static picture draw_and_zoom(const r3d_scene *scene, r3d_svg_desc desc, double zoom) {
    desc.path = "viewed.svg";
    r3d_backend *backend = r3d_svg_backend(&desc, NULL);
    render_once(scene, backend, NULL);
    r3d_backend_destroy(backend);
    const picture image =
        picture_blank((uint32_t)(zoom * desc.width), (uint32_t)(zoom * desc.height));
    view_zoomed(zoom, image.pixels);
    return image;
}

static picture draw_and_view(const r3d_scene *scene, uint32_t width, uint32_t height,
                             bool aliased) {
    return draw_and_zoom(scene,
                         (r3d_svg_desc){.width = width, .height = height, .aliased = aliased}, 1);
}

static void assert_file_looks_right(const char *path) {
    r3d_mesh *mesh = r3d_load(path, NULL, NULL);
    const r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh},
                             .object_count = 1,
                             .camera.eye = {1, 1.2, 4},
                             .shading = R3D_SHADING_UNLIT};
    for (int aliased = 0; aliased < 2; aliased++)
        assert_pictures_match(draw_and_view(&scene, 800, 600, aliased), draw(&scene, 800, 600),
                              (tolerance){1, 64, 0.002}, "viewed");
    r3d_mesh_destroy(mesh);
}

static void scenes_that_no_sort_can_order_look_as_the_depth_buffer_draws_them(void **state) {
    assert_file_looks_right(ORDER_SCENE("crossing"));
    assert_file_looks_right(ORDER_SCENE("cycle"));
    assert_file_looks_right(ORDER_SCENE("floor"));
    assert_file_looks_right(ORDER_SCENE("soup"));
}

static void a_well_known_model_looks_as_the_depth_buffer_draws_it(void **state) {
    assert_file_looks_right(shared_file("models/spot/spot_triangulated.obj"));
}

static void hidden_lines_on_a_transparent_background_leave_it_clear(void **state) {
    sketch *model = sketch_start();
    sketch_soup(model, &(uint64_t){4}, 30, 0.7, 0.7);
    r3d_scene scene = sketch_scene(model, (r3d_vec3){1, 1.2, 3});
    scene.mode = R3D_MODE_HIDDEN_LINE;
    scene.background_transparency = 1;
    scene.wire_color = &(r3d_color){0, 0, 0};
    const picture actual = draw_and_view(&scene, 400, 300, true),
                  expected = draw_reference(scene, 400, 300, 1);
    for (size_t i = 0; i < (size_t)4 * 400 * 300; i += 4) {
        memset(actual.pixels + i, actual.pixels[i + 3], 3);
        memset(expected.pixels + i, expected.pixels[i + 3], 3);
    }
    assert_true(picture_count(expected, 0, 0, 400, 300, 0xffffff, 0) > 2000);
    assert_pictures_match(actual, expected, (tolerance){1, 4, 0.002}, "masked");
    sketch_free(model);
}

static void the_lighthouse_is_small_and_looks_as_the_depth_buffer_draws_it(void **state) {
    r3d_mesh *mesh = r3d_load(SOURCE_DIR "/examples/models/lighthouse/lighthouse.obj", NULL, NULL);
    r3d_scene scene = {
        .objects = &(r3d_object){.mesh = mesh}, .object_count = 1, .camera.eye = {1, 1.2, 4}};
    scene.camera = r3d_camera_fit(&scene, 4.0 / 3);
    const picture viewed = draw_and_view(&scene, 1024, 768, true);
    assert_true(picture_count(viewed, 0, 0, 1024, 768, 0, 0) < 1024 * 768 - 100000);
    assert_pictures_match(viewed, draw(&scene, 1024, 768), (tolerance){1, 16, 0.002}, "lighthouse");
    struct stat file;
    assert_int_equal(stat("viewed.svg", &file), 0);
    assert_true(file.st_size < 1500000);
    r3d_mesh_destroy(mesh);
}

static void textures_of_paths_only_look_near_to_the_depth_buffers(void **state) {
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    sketch_ball(model, WHITE, (r3d_vec3){0, 0, 0}, 1, 8);
    const r3d_scene scene = sketch_scene(model, aside);
    const r3d_svg_desc desc = {.width = 200, .height = 150, .paths_only = true};
    assert_pictures_match(draw_and_zoom(&scene, desc, 1), draw(&scene, 200, 150),
                          (tolerance){1, 40, 0.005}, "paths-only");
    sketch_free(model);
}

/* Each facet is a pattern of its own, and together they fill the picture. */
static void nothing_shows_between_textured_faces_at_any_zoom(void **state) {
    static const double zooms[] = {0.125, 0.375, 1, 1.625, 4};
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    sketch_ball(model, WHITE, (r3d_vec3){0, 0, 0}, 2.2, 16);
    r3d_scene scene = sketch_scene(model, ahead);
    scene.shading = R3D_SHADING_FLAT;
    scene.background_transparency = 1;
    for (uint32_t i = 0; i < COUNT(zooms); i++) {
        const picture image =
            draw_and_zoom(&scene, (r3d_svg_desc){.width = 160, .height = 120}, zooms[i]);
        for (size_t k = 0; k < (size_t)image.width * image.height; k++)
            assert_int_equal(image.pixels[4 * k + 3], 255);
        free(image.pixels);
    }
    sketch_free(model);
}

static void an_enlarged_sliver_has_its_own_texels(void **state) {
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    /* A fifth of a pixel wide, between two columns of samples. */
    SKETCH(model, WHITE, {0.2490, -1, 0}, {0.2510, -1, 0}, {0.2510, 1, 0}, {0.2490, 1, 0});
    r3d_scene scene = sketch_scene(model, ahead);
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = 1;
    const picture viewed = draw_and_zoom(&scene, (r3d_svg_desc){.width = 100, .height = 100}, 8);
    assert_true(picture_count(viewed, 0, 0, 800, 800, 0x101010, 0) <= 800 * 799);
    assert_pictures_match(viewed, draw(&scene, 800, 800), (tolerance){1, 24, 0.0001}, "sliver");
    sketch_free(model);
}

int main(int argc, char **argv) {
    viewer = argc > 1 ? argv[1] : "rsvg-convert";
    /* Corners are written to a hundredth of a pixel, and the viewer has a fill rule and rounding of
     * its own. Shading is as for any backend that only fills. */
    const conformance_subject aliased = {.name = "svg",
                                         .create = create,
                                         .read = view,
                                         .user = &(bool){true},
                                         .plain = {1, 3, 0.0005},
                                         .shaded = {1, 8, 0.002},
                                         .textured = {1, 8, 0.002},
                                         .wrapped = {1, 8, 0.002},
                                         .lines = {1, 3, 0.001}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_that_no_sort_can_order_look_as_the_depth_buffer_draws_them),
        cmocka_unit_test(a_well_known_model_looks_as_the_depth_buffer_draws_it),
        cmocka_unit_test(hidden_lines_on_a_transparent_background_leave_it_clear),
        cmocka_unit_test(the_lighthouse_is_small_and_looks_as_the_depth_buffer_draws_it),
        cmocka_unit_test(textures_of_paths_only_look_near_to_the_depth_buffers),
        cmocka_unit_test(nothing_shows_between_textured_faces_at_any_zoom),
        cmocka_unit_test(an_enlarged_sliver_has_its_own_texels),
    };
    return conformance_run(&aliased) + cmocka_run_group_tests(tests, NULL, NULL);
}
