/* The SVG as a viewer paints it. The argument is the path of rsvg-convert. */
#include "conformance/conformance.h"
#include "conformance/sketch.h"

#include <r3d/svg.h>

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

static void view(void *user, r3d_backend *backend, uint8_t *rgba) {
    (void)user, (void)backend;
    char command[1024];
    snprintf(command, sizeof command, "'%s' viewed.svg -o viewed.png", viewer);
    assert_int_equal(system(command), 0);
    int width = 0, height = 0, channels;
    uint8_t *pixels = stbi_load("viewed.png", &width, &height, &channels, 4);
    assert_non_null(pixels);
    memcpy(rgba, pixels, (size_t)4 * (size_t)width * (size_t)height);
    stbi_image_free(pixels);
}

static picture draw_and_view(const r3d_scene *scene, uint32_t width, uint32_t height,
                             bool aliased) {
    r3d_backend *backend = create(&aliased, width, height);
    render_once(scene, backend, NULL);
    r3d_backend_destroy(backend);
    const picture image = picture_blank(width, height);
    view(NULL, NULL, image.pixels);
    return image;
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

int main(int argc, char **argv) {
    viewer = argc > 1 ? argv[1] : "rsvg-convert";
    /* Corners are written to a hundredth of a pixel, and the viewer has a fill rule and rounding of
     * its own. Shading and textures are as for any backend that only fills. */
    const conformance_subject aliased = {.name = "svg",
                                         .create = create,
                                         .read = view,
                                         .user = &(bool){true},
                                         .plain = {1, 3, 0.0005},
                                         .shaded = {1, 8, 0.002},
                                         .textured = {1, 40, 0.005},
                                         .wrapped = {1, 40, 0.005},
                                         .lines = {1, 3, 0.001}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_that_no_sort_can_order_look_as_the_depth_buffer_draws_them),
        cmocka_unit_test(a_well_known_model_looks_as_the_depth_buffer_draws_it),
        cmocka_unit_test(hidden_lines_on_a_transparent_background_leave_it_clear),
    };
    return conformance_run(&aliased) + cmocka_run_group_tests(tests, NULL, NULL);
}
