/* The memory backend's formats, strides, depths and sizes. */
#include "shapes.h"

enum { WIDTH = 131, HEIGHT = 70 };

typedef struct fixture {
    r3d_mesh *ring;
    r3d_object object;
    r3d_scene scene;
    r3d_renderer *renderer;
} fixture;

static int set_up(void **state) {
    static fixture f;
    f.ring = make_torus(colored(1, 0.6f, 0.2f), 12, r3d_mat4_identity());
    f.object = (r3d_object){.mesh = f.ring};
    f.scene = (r3d_scene){.objects = &f.object,
                          .object_count = 1,
                          .camera = {.eye = {0, 2, 4}},
                          .background = {0.1f, 0.2f, 0.9f}};
    f.renderer = r3d_renderer_create(NULL, NULL);
    *state = &f;
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    r3d_renderer_destroy(f->renderer);
    r3d_mesh_destroy(f->ring);
    return 0;
}

static void check_formats_and_strides(const fixture *f, uint32_t samples) {
    const picture plain = draw_with(
        &f->scene, (r3d_memory_desc){.width = WIDTH, .height = HEIGHT, .samples = samples}, NULL);
    for (int i = 0; i < 6; i++) {
        const r3d_pixel_format format = (r3d_pixel_format)(i / 2);
        const ptrdiff_t size = format == R3D_RGB565 ? 2 : 4, pitch = WIDTH * size + 7,
                        stride = i % 2 ? -pitch : pitch;
        uint8_t *buffer = memset(malloc(pitch * HEIGHT), 0xAB, pitch * HEIGHT),
                *top = buffer + 1 + (i % 2 ? pitch * (HEIGHT - 1) : 0);
        r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = WIDTH,
                                                                     .height = HEIGHT,
                                                                     .format = format,
                                                                     .pixels = top,
                                                                     .stride = stride,
                                                                     .samples = samples},
                                                  NULL);
        assert_int_equal(r3d_render(f->renderer, &f->scene, backend, NULL), R3D_OK);
        for (uint32_t y = 0; y < HEIGHT; y++) {
            const uint8_t *row = top + y * stride;
            assert_int_equal(row[-1], 0xAB);
            assert_memory_equal(row + WIDTH * size, "\xAB\xAB\xAB\xAB\xAB\xAB", 6);
            for (uint32_t x = 0; x < WIDTH; x++) {
                const uint8_t *c = pixel_at(plain, x, y), swapped[] = {c[2], c[1], c[0], c[3]};
                const uint16_t word =
                    (uint16_t)(lround(c[0] * 31 / 255.0) << 11 | lround(c[1] * 63 / 255.0) << 5 |
                               lround(c[2] * 31 / 255.0));
                assert_memory_equal(row + x * size,
                                    format == R3D_RGBA8   ? c
                                    : format == R3D_BGRA8 ? swapped
                                                          : (const uint8_t *)&word,
                                    size);
            }
        }
        r3d_backend_destroy(backend);
        free(buffer);
    }
    free(plain.pixels);
}

static void every_format_and_stride_holds_the_same_picture(void **state) {
    check_formats_and_strides(*state, 4);
    check_formats_and_strides(*state, 16);
}

static void an_edge_is_anti_aliased_and_has_no_dark_fringe(void **state) {
    r3d_mesh *square = make_square(colored(1, 0.8f, 0.4f));
    for (int quarters = 1; quarters < 4; quarters++) {
        const r3d_object object = {.mesh = square, .world = placed(quarters / 4.0 - 10, 0, 0, 10)};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = flat_camera(8),
                                 .shading = R3D_SHADING_UNLIT,
                                 .background_transparency = 1};
        const picture straight =
            draw_with(&scene, (r3d_memory_desc){.width = 8, .height = 8}, NULL);
        assert_pixel(straight, 4, 4, 1, 0.8, 0.4, 2);
        assert_near(pixel_at(straight, 4, 4)[3], 255 * quarters / 4.0, 0.5);
        assert_memory_equal(pixel_at(straight, 5, 4), "\0\0\0\0", 4);
        const picture multiplied = draw_with(
            &scene, (r3d_memory_desc){.width = 8, .height = 8, .premultiplied = true}, NULL);
        assert_pixel(multiplied, 4, 4, quarters / 4.0, 0.2 * quarters, 0.1 * quarters, 0.5);
        free(straight.pixels);
        free(multiplied.pixels);
    }
    r3d_mesh_destroy(square);
}

static void an_overlay_equals_drawing_on_that_background(void **state) {
    const fixture *f = *state;
    r3d_scene scene = {.background = f->scene.background};
    const picture under = draw(&scene, WIDTH, HEIGHT);
    assert_pixel(under, WIDTH - 1, HEIGHT - 1, 0.1, 0.2, 0.9, 0);
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){
            .width = WIDTH, .height = HEIGHT, .pixels = under.pixels, .overlay = true},
        NULL);
    scene = f->scene;
    scene.background_transparency = 1;
    assert_int_equal(r3d_render(f->renderer, &scene, backend, NULL), R3D_OK);
    r3d_backend_destroy(backend);
    assert_int_equal(
        differing(under,
                  draw_with(&f->scene, (r3d_memory_desc){.width = WIDTH, .height = HEIGHT}, NULL),
                  1),
        0);
}

static uint32_t scaled(uint32_t value, uint32_t by, uint32_t over) {
    return (uint32_t)floor((double)value * by / over + 0.5);
}

/* What a premultiplied colour makes of a pixel, one channel at a time. */
static void store_slowly(const r3d_memory_desc *desc, const uint8_t *color, uint8_t *pixel) {
    if (desc->overlay && color[3] == 0)
        return;
    const bool is_565 = desc->format == R3D_RGB565, straight = !is_565 && !desc->premultiplied;
    const uint32_t word = pixel[0] | pixel[1] << 8, red = desc->format == R3D_BGRA8 ? 2 : 0;
    const uint32_t order[4] = {red, 1, 2 - red, 3};
    uint32_t c[4] = {scaled(word >> 11, 255, 31), scaled(word >> 5 & 63, 255, 63),
                     scaled(word & 31, 255, 31), 255};
    for (int i = 0; i < 4; i++) {
        c[i] = is_565 ? c[i] : scaled(pixel[order[i]], straight && i < 3 ? pixel[3] : 255, 255);
        c[i] = color[i] + (desc->overlay ? scaled(c[i], 255 - color[3], 255) : 0);
    }
    const uint16_t packed = (uint16_t)(scaled(c[0], 31, 255) << 11 | scaled(c[1], 63, 255) << 5 |
                                       scaled(c[2], 31, 255));
    if (is_565)
        memcpy(pixel, &packed, sizeof packed);
    for (int i = 0; i < 4 && !is_565; i++)
        pixel[order[i]] = (uint8_t)(straight && i < 3 && c[3] ? scaled(c[i], 255, c[3]) : c[i]);
}

static void check_conversion(r3d_renderer *renderer, const r3d_scene *scene, picture colors,
                             r3d_memory_desc desc) {
    const size_t size = desc.format == R3D_RGB565 ? 2 : 4, count = (size_t)desc.width * desc.height;
    uint8_t *pixels = must_allocate(count, size), *expected = must_allocate(count, size);
    uint64_t seed = 1;
    for (size_t i = 0; i < count * size; i++)
        pixels[i] = expected[i] = (uint8_t)random_in(&seed, 0, 256);
    for (size_t i = 0; i < count; i++)
        store_slowly(&desc, colors.pixels + 4 * i, expected + size * i);
    desc.pixels = pixels;
    r3d_backend *backend = r3d_memory_backend(&desc, NULL);
    assert_int_equal(r3d_render(renderer, scene, backend, NULL), R3D_OK);
    assert_memory_equal(pixels, expected, count * size);
    r3d_backend_destroy(backend);
    free(pixels);
    free(expected);
}

/* A triangle that fades from opaque to clear, on the left of a picture with empty tiles. */
static void see_through_pixels_are_converted_as_a_slow_reference_does(void **state) {
    const r3d_mesh_desc fading = {.vertex_count = 3,
                                  .positions = (float[]){-130, -30, 0, 20, -20, 0, -99, 35, 0},
                                  .colors = (float[]){1, 0, 1, 0, 1, 0.5f, 1, 0.7f, 0},
                                  .opacities = (float[]){1, 1, 0}};
    r3d_mesh *mesh = r3d_mesh_create(&fading, NULL);
    r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh},
                       .object_count = 1,
                       .camera = flat_camera(HEIGHT),
                       .shading = R3D_SHADING_UNLIT,
                       .background = {0.2f, 0.9f, 0.5f}};
    for (int kind = 0; kind < 4; kind++) {
        scene.background_transparency = kind % 2 ? 1 : 0.6f;
        r3d_memory_desc desc = {
            .width = 263, .height = HEIGHT, .samples = kind / 2 ? 16 : 4, .premultiplied = true};
        const picture colors = draw_with(&scene, desc, NULL);
        for (r3d_simd simd = R3D_SIMD_SCALAR; simd < R3D_SIMD_COUNT; simd++) {
            r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.simd = simd}, NULL);
            for (int i = 0; renderer && i < 12; i++) {
                desc.format = (r3d_pixel_format)(i / 4);
                desc.premultiplied = i & 1;
                desc.overlay = i & 2;
                check_conversion(renderer, &scene, colors, desc);
            }
            r3d_renderer_destroy(renderer);
        }
        free(colors.pixels);
    }
    r3d_mesh_destroy(mesh);
}

static void the_depth_buffer_holds_distances(void **state) {
    const fixture *f = *state;
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_object object = {.mesh = cube};
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = 300, .height = 100, .keep_depth = true}, NULL);
    for (int i = 0; i < 4; i++) {
        const r3d_scene scene = {
            .objects = &object,
            .object_count = 1,
            .camera = {.eye = {0, 0, 7}, .projection = (r3d_projection)(i % 2)},
            .order = i / 2 ? R3D_ORDER_EXACT : R3D_ORDER_DEPTH};
        assert_int_equal(r3d_render(f->renderer, &scene, backend, NULL), R3D_OK);
        const float *depth = r3d_memory_get_image(backend).depth;
        assert_near(depth[40 * 300 + 160], 6, 1e-5);
        assert_true(isinf(depth[0]) && isinf(depth[2 * 300 + 150]));
    }
    r3d_backend_destroy(backend);
    r3d_mesh_destroy(cube);
}

static void a_resized_backend_draws_as_a_new_one_does(void **state) {
    const fixture *f = *state;
    const uint32_t sizes[][2] = {{1, 1}, {300, 2}, {65, 129}, {64, 64}, {3, 500}, {1104, 1000}};
    r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = 9, .height = 9}, NULL);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        const r3d_memory_desc desc = {
            .width = sizes[i][0], .height = sizes[i][1], .samples = i % 2 ? 4 : 1};
        assert_int_equal(r3d_memory_resize(backend, &desc, NULL), R3D_OK);
        assert_int_equal(r3d_memory_resize(backend, &(r3d_memory_desc){.width = 5}, NULL),
                         R3D_ERROR_ARGUMENT);
        assert_int_equal(r3d_render(f->renderer, &f->scene, backend, NULL), R3D_OK);
        const picture fresh = draw_with(&f->scene, desc, NULL);
        assert_memory_equal(r3d_memory_get_image(backend).pixels, fresh.pixels,
                            (size_t)4 * desc.width * desc.height);
        free(fresh.pixels);
    }
    r3d_backend_destroy(backend);
}

static void a_bad_desc_names_its_fault(void **state) {
    const struct {
        r3d_memory_desc desc;
        const char *cause;
    } cases[] = {{{.height = 5}, "zero"},
                 {{.width = UINT32_MAX, .height = 5}, "limit"},
                 {{.width = 5, .height = 5, .stride = 19}, "stride"},
                 {{.width = 5, .height = 5, .stride = PTRDIFF_MIN}, "stride"},
                 {{.width = 5, .height = 5, .samples = 3}, "samples"},
                 {{.width = 5, .height = 5, .format = (r3d_pixel_format)4}, "format"},
                 {{.width = 5, .height = 5, .band_rows = 2}, "flush"}};
    r3d_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_null(r3d_memory_backend(&cases[i].desc, &error));
        assert_contains(error.message, cases[i].cause);
    }
    assert_null(r3d_memory_backend(NULL, &error));
    assert_contains(error.message, "NULL");
    assert_null(r3d_memory_get_image(&(r3d_backend){0}).pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_and_stride_holds_the_same_picture),
        cmocka_unit_test(an_edge_is_anti_aliased_and_has_no_dark_fringe),
        cmocka_unit_test(an_overlay_equals_drawing_on_that_background),
        cmocka_unit_test(see_through_pixels_are_converted_as_a_slow_reference_does),
        cmocka_unit_test(the_depth_buffer_holds_distances),
        cmocka_unit_test(a_resized_backend_draws_as_a_new_one_does),
        cmocka_unit_test(a_bad_desc_names_its_fault),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
