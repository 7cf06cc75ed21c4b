/* The memory backend at 16 samples a pixel. */
#include "shapes.h"

enum { WIDTH = 131, HEIGHT = 70 };

static double covered_area(picture p) {
    double area = 0;
    for (size_t i = 0; i < (size_t)p.width * p.height; i++)
        area += p.pixels[4 * i + 3] / 255.0;
    free(p.pixels);
    return area;
}

static picture draw_flat(const r3d_mesh *mesh, r3d_scene scene, uint32_t samples) {
    scene.objects = &(r3d_object){.mesh = mesh};
    scene.object_count = 1;
    scene.camera = flat_camera(HEIGHT);
    scene.shading = R3D_SHADING_UNLIT;
    scene.background_transparency = 1;
    return draw_with(&scene,
                     (r3d_memory_desc){.width = WIDTH, .height = HEIGHT, .samples = samples}, NULL);
}

static void a_slanted_edge_has_17_levels_whose_sum_is_the_area(void **state) {
    r3d_mesh *mesh = r3d_mesh_create(
        &(r3d_mesh_desc){.vertex_count = 3,
                         .positions = (float[]){-60.5f, -20, 0, 59.5f, -20, 0, 59.5f, -12.7f, 0}},
        NULL);
    const picture drawn = draw_flat(mesh, (r3d_scene){0}, 16);
    uint32_t levels = 0;
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        const double sixteenths = drawn.pixels[4 * i + 3] * 16 / 255.0;
        assert_near(sixteenths, round(sixteenths), 16 / 255.0);
        levels |= 1u << lround(sixteenths);
    }
    assert_int_equal(levels, (1u << 17) - 1);
    assert_near(covered_area(drawn), 120 * 7.3 / 2, 1);
    r3d_mesh_destroy(mesh);
}

static r3d_mesh *make_pair(r3d_primitive kind) {
    return r3d_mesh_create(
        &(r3d_mesh_desc){.vertex_count = 2,
                         .positions = (float[]){-40, -15, 0, 40, 3, 0},
                         .section_count = 1,
                         .sections = &(r3d_mesh_section){.index_count = 2, .corners = kind}},
        NULL);
}

static void lines_and_points_cover_what_they_do_at_4_samples(void **state) {
    r3d_mesh *line = make_pair(R3D_LINES), *points = make_pair(R3D_POINTS);
    for (int width = 1; width <= 5; width += 2) {
        const r3d_scene scene = {.line_width = (float)width, .point_size = (float)width};
        const double area = covered_area(draw_flat(line, scene, 16));
        assert_near(area, covered_area(draw_flat(line, scene, 4)), 1.5);
        assert_near(area / width, hypot(80, 18), width + 0.5);
        assert_near(covered_area(draw_flat(points, scene, 16)), 2 * width * width, 0.1);
    }
    r3d_mesh_destroy(line);
    r3d_mesh_destroy(points);
}

static void check_against_double(const r3d_scene *scene, uint32_t width, uint32_t height) {
    r3d_memory_desc desc = {
        .width = 2 * width, .height = 2 * height, .premultiplied = true, .keep_depth = true};
    r3d_backend *doubled = r3d_memory_backend(&desc, NULL);
    render_once(scene, doubled, NULL);
    const r3d_memory_image large = r3d_memory_get_image(doubled);
    desc.width = width;
    desc.height = height;
    desc.samples = 16;
    for (r3d_simd simd = R3D_SIMD_SCALAR; simd < R3D_SIMD_COUNT; simd++) {
        r3d_renderer *renderer = r3d_renderer_create(
            &(r3d_renderer_desc){.simd = simd, .threads.count = 1 + simd % 3}, NULL);
        if (!renderer)
            continue;
        r3d_backend *backend = r3d_memory_backend(&desc, NULL);
        must_render(renderer, scene, backend);
        const r3d_memory_image small = r3d_memory_get_image(backend);
        size_t wrong = 0;
        for (size_t i = 0; i < (size_t)width * height; i++) {
            uint32_t sums[4] = {2, 2, 2, 2};
            float nearest = INFINITY;
            for (size_t k = 0; k < 4; k++) {
                const size_t at = (i / width * 2 + k / 2) * large.width + i % width * 2 + k % 2;
                nearest = fminf(nearest, large.depth[at]);
                for (size_t c = 0; c < 4; c++)
                    sums[c] += ((const uint8_t *)large.pixels)[4 * at + c];
            }
            wrong += small.depth[i] != nearest;
            for (size_t c = 0; c < 4; c++)
                wrong += ((const uint8_t *)small.pixels)[4 * i + c] != sums[c] / 4;
        }
        assert_int_equal(wrong, 0);
        r3d_backend_destroy(backend);
        r3d_renderer_destroy(renderer);
    }
    r3d_backend_destroy(doubled);
}

/* The last size is one whose rows are streamed past the cache. */
static void a_pixel_is_the_mean_and_the_nearest_of_four_at_twice_the_size(void **state) {
    r3d_mesh *ring = make_torus(colored(1, 0.6f, 0.2f), 12, r3d_mat4_identity());
    const uint32_t sizes[][2] = {{1, 1}, {33, 31}, {WIDTH, HEIGHT}, {300, 45}, {4112, 257}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_against_double(
            &(r3d_scene){.objects = &(r3d_object){.mesh = ring},
                         .object_count = 1,
                         .camera = {.eye = {0, 2, 4}, .projection = (r3d_projection)(i % 2)},
                         .background = {0.1f, 0.2f, 0.9f},
                         .background_transparency = 0.4f},
            sizes[i][0], sizes[i][1]);
    r3d_mesh_destroy(ring);
}

/* Hands the memory backend that `user` is a list's rows in bands. */
static r3d_status draw_in_bands(void *user, const r3d_draw_list *list, r3d_error *error) {
    const r3d_backend *memory = ((limited_backend *)user)->memory;
    r3d_draw_list band = *list;
    for (; band.top < list->bottom; band.top = band.bottom) {
        band.bottom =
            band.top + R3D_BAND_ROWS < list->bottom ? band.top + R3D_BAND_ROWS : list->bottom;
        assert_int_equal(memory->draw(memory->user, &band, error), R3D_OK);
    }
    return R3D_OK;
}

static void bands_add_up_to_the_whole_picture(void **state) {
    r3d_mesh *ring = make_torus(colored(1, 0.6f, 0.2f), 12, r3d_mat4_identity());
    const r3d_scene scene = {
        .objects = &(r3d_object){.mesh = ring}, .object_count = 1, .camera.eye = {0, 2, 4}};
    r3d_memory_desc desc = {.width = WIDTH, .height = R3D_BAND_ROWS + 7, .samples = 16};
    const picture whole = draw_with(&scene, desc, NULL),
                  banded = picture_blank(desc.width, desc.height);
    desc.pixels = banded.pixels;
    limited_backend *limited = limited_backend_create(desc, 0);
    limited->backend.draw = draw_in_bands;
    render_once(&scene, &limited->backend, NULL);
    assert_int_equal(differing(whole, banded, 0), 0);
    r3d_backend_destroy(&limited->backend);
    r3d_mesh_destroy(ring);
}

static void a_side_may_be_half_the_longest_of_a_target(void **state) {
    r3d_memory_desc desc = {.width = R3D_MAX_TARGET_SIZE / 2, .height = 1, .samples = 16};
    const picture longest = draw_with(&(r3d_scene){.background = {1, 0, 0}}, desc, NULL);
    assert_pixel(longest, desc.width - 1, 0, 1, 0, 0, 0);
    free(longest.pixels);
    desc.width++;
    r3d_error error;
    assert_null(r3d_memory_backend(&desc, &error));
    assert_int_equal(error.code, R3D_ERROR_LIMIT);
    assert_contains(error.message, "8192 pixels for width and height at 16 samples");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slanted_edge_has_17_levels_whose_sum_is_the_area),
        cmocka_unit_test(lines_and_points_cover_what_they_do_at_4_samples),
        cmocka_unit_test(a_pixel_is_the_mean_and_the_nearest_of_four_at_twice_the_size),
        cmocka_unit_test(bands_add_up_to_the_whole_picture),
        cmocka_unit_test(a_side_may_be_half_the_longest_of_a_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
