/* The library's JPEG and WebP files, as stb and ImageMagick read them. */
#include "readers.h"

enum { WIDTH = 48, HEIGHT = 32, JPEG = 0, WEBP, ANIMATION };

static uint8_t pixels[HEIGHT][WIDTH][4];

/* Its pixels are the array's, with no frame drawn. */
static r3d_backend *backend_of(r3d_memory_desc desc) {
    desc.width = desc.width ? desc.width : WIDTH;
    desc.height = desc.height ? desc.height : HEIGHT;
    desc.pixels = desc.width == WIDTH ? pixels : NULL;
    r3d_backend *backend = r3d_memory_backend(&desc, NULL);
    assert_non_null(backend);
    return backend;
}

/* Two colours as 0xRRGGBBAA, which meet at an odd column. */
static void paint(uint32_t left, uint32_t right) {
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        pixels[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] =
            (uint8_t)((i / 4 % WIDTH < 21 ? left : right) >> (24 - i % 4 * 8));
}

static void assert_pixel(const picture *image, int x, uint32_t color, double tolerance) {
    for (int shift = 0; shift < 32; shift += 8)
        assert_near(pixel_at(image, x, HEIGHT / 2) >> shift & 255, color >> shift & 255,
                    shift ? tolerance : 0);
}

static r3d_status save(int kind, const r3d_backend *backend, const char *path, uint32_t quality,
                       r3d_error *error) {
    if (kind != ANIMATION)
        return (kind == JPEG ? r3d_memory_save_jpeg : r3d_memory_save_webp)(backend, path, quality,
                                                                            error);
    const r3d_animation_desc desc = {quality, .allocator = r3d_memory_get_image(backend).allocator};
    r3d_animation *animation = r3d_animation_create(&desc, error);
    r3d_status status = animation ? R3D_OK : error->code;
    for (int i = 0; i < 2 && !status; i++)
        status = r3d_animation_add(animation, backend, error);
    status = status ? status : r3d_animation_save(animation, path, error);
    r3d_animation_destroy(animation);
    return status;
}

static void need(int kind) {
    r3d_error error;
    r3d_backend *backend = backend_of((r3d_memory_desc){0});
    const r3d_status status = save(kind, backend, "trial", 0, &error);
    r3d_backend_destroy(backend);
    if (status != R3D_ERROR_UNSUPPORTED) {
        assert_int_equal(remove("trial"), 0);
        return;
    }
    assert_contains(error.message, kind == JPEG ? "feature jpeg" : " webp");
    print_message("skipped: %s\n", error.message);
    skip();
}

static picture through(int kind, r3d_memory_desc desc, uint32_t quality) {
    r3d_backend *backend = backend_of(desc);
    assert_int_equal(save(kind, backend, kind == JPEG ? "a.jpg" : "a.webp", quality, NULL), R3D_OK);
    r3d_backend_destroy(backend);
    return kind == JPEG ? read_png("a.jpg") : read_frame("a.webp", 0);
}

static void a_jpeg_keeps_saturated_colours_apart_at_an_edge(void **state) {
    need(JPEG);
    paint(0xFF0000FF, 0x0000FFFF);
    const picture image = through(JPEG, (r3d_memory_desc){0}, 0);
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    for (int x = 0; x < WIDTH; x++)
        assert_pixel(&image, x, x < 21 ? 0xFF0000FF : 0x0000FFFF, 8);
    free(image.rgba);
}

static void a_jpeg_puts_what_is_see_through_on_white(void **state) {
    need(JPEG);
    paint(0x00000000, 0x80000080);
    const picture image =
        through(JPEG, (r3d_memory_desc){.format = R3D_BGRA8, .premultiplied = true}, 0);
    assert_pixel(&image, 2, 0xFFFFFFFF, 1);
    assert_pixel(&image, 40, 0x7F7FFFFF, 2);
    free(image.rgba);
}

static void a_soft_shadow_has_no_bands_at_the_default_quality(void **state) {
    need(WEBP);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        (&pixels[0][0][0])[i] = (uint8_t)(i % 4 == 3 ? 255 : 255 - i / 4 % WIDTH / 2);
    const picture image = through(WEBP, (r3d_memory_desc){0}, 0);
    for (int x = 0; x < WIDTH; x++)
        assert_pixel(&image, x, 0xFFFFFFFF - (uint32_t)(x / 2) * 0x01010100, 2);
    free(image.rgba);
}

static void a_webp_keeps_alpha_and_at_100_every_colour(void **state) {
    need(WEBP);
    paint(0xC0402081, 0x1080F0FF);
    picture image = through(WEBP, (r3d_memory_desc){0}, 0);
    assert_pixel(&image, 2, 0xC0402081, 3);
    assert_pixel(&image, 40, 0x1080F0FF, 3);
    free(image.rgba);
    image = through(WEBP, (r3d_memory_desc){0}, 100);
    assert_memory_equal(image.rgba, pixels, sizeof pixels);
    free(image.rgba);
}

static void a_frame_of_an_animation_leaves_no_trail_on_the_next(void **state) {
    need(ANIMATION);
    r3d_backend *backend = backend_of((r3d_memory_desc){0});
    r3d_backend *other = backend_of((r3d_memory_desc){.width = 8});
    r3d_animation *animation = r3d_animation_create(NULL, NULL);
    r3d_error error;
    assert_int_equal(r3d_animation_save(animation, "a.webp", &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "no frames");
    paint(0xFF0000FF, 0x00FF00FF);
    assert_int_equal(r3d_animation_add(animation, backend, NULL), R3D_OK);
    assert_int_equal(r3d_animation_add(animation, other, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "8x32");
    paint(0x00000000, 0x0000FF80);
    assert_int_equal(r3d_animation_add(animation, backend, NULL), R3D_OK);
    assert_int_equal(r3d_animation_save(animation, "a.webp", NULL), R3D_OK);
    r3d_animation_destroy(animation);
    r3d_backend_destroy(backend);
    r3d_backend_destroy(other);

    const webp_timing timing = read_webp_timing("a.webp");
    assert_true(timing.frames == 2 && timing.total_ms == 80 && timing.loops_for_ever);
    const picture first = read_frame("a.webp", 0), second = read_frame("a.webp", 1);
    assert_pixel(&first, 2, 0xFF0000FF, 3);
    assert_int_equal(pixel_at(&second, 2, 2) & 255, 0);
    assert_pixel(&second, 40, 0x0000FF80, 3);
    free(first.rgba);
    free(second.rgba);
}

static void an_animation_does_not_hold_its_frames_raw(void **state) {
    need(ANIMATION);
    allocation_counter counter = {0};
    r3d_backend *backend = backend_of((r3d_memory_desc){0});
    r3d_animation *animation = r3d_animation_create(
        &(r3d_animation_desc){.allocator = counting_allocator(&counter)}, NULL);
    paint(0xFF0000FF, 0x00FF00FF);
    for (int i = 0; i < 100; i++)
        assert_int_equal(r3d_animation_add(animation, backend, NULL), R3D_OK);
    assert_true(counter.peak < 15 * sizeof pixels);
    r3d_animation_destroy(animation);
    r3d_backend_destroy(backend);
}

static void check_failed_allocations(int kind) {
    need(kind);
    allocation_counter counter = {0};
    r3d_backend *backend = backend_of((r3d_memory_desc){.allocator = counting_allocator(&counter)});
    const size_t held = counter.bytes;
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        (&pixels[0][0][0])[i] = (uint8_t)random_in(&seed, 0, 256);
    for (uint32_t quality = 99; quality <= 100; quality++) {
        write_text("old", "old");
        r3d_error error;
        for (size_t nth = 1;; nth++) {
            counter.fail_at = counter.allocations + nth;
            const r3d_status status = save(kind, backend, "old", quality, &error);
            assert_int_equal(counter.bytes, held);
            if (!status)
                break;
            assert_int_equal(status, R3D_ERROR_MEMORY);
            assert_string_equal(text_of("old"), "old");
        }
        assert_true(counter.allocations < counter.fail_at);
    }
    assert_int_equal(count_files("."), 1);
    r3d_backend_destroy(backend);
}

static void each_failed_allocation_is_an_error_that_keeps_the_old_file(void **state) {
    for (int kind = JPEG; kind <= ANIMATION; kind++)
        check_failed_allocations(kind);
}

static bool refuse(void *user, const void *bytes, size_t size) { return false; }

static void bad_arguments_are_named(void **state) {
    need(JPEG);
    need(ANIMATION);
    r3d_error error;
    r3d_backend *backend = backend_of((r3d_memory_desc){0});
    for (int kind = JPEG; kind <= ANIMATION; kind++) {
        assert_int_equal(save(kind, NULL, "a", 0, &error), R3D_ERROR_ARGUMENT);
        assert_contains(error.message, "backend is NULL");
        assert_int_equal(save(kind, backend, NULL, 0, &error), R3D_ERROR_ARGUMENT);
        assert_contains(error.message, "path");
        assert_int_equal(save(kind, backend, "a", 101, &error), R3D_ERROR_ARGUMENT);
        assert_contains(error.message, "quality is 101");
    }
    assert_int_equal(r3d_memory_write_jpeg(backend, refuse, NULL, 0, NULL), R3D_ERROR_FILE);
    assert_int_equal(r3d_memory_write_webp(backend, refuse, NULL, 0, NULL), R3D_ERROR_FILE);
    assert_int_equal(r3d_animation_add(NULL, backend, NULL), R3D_ERROR_ARGUMENT);
    assert_null(r3d_animation_create(&(r3d_animation_desc){.frame_ms = 1 << 24}, &error));
    assert_contains(error.message, "frame_ms");
    r3d_backend_destroy(backend);

    backend = backend_of((r3d_memory_desc){.width = 16384, .height = 1});
    assert_int_equal(save(WEBP, backend, "a", 0, &error), R3D_ERROR_LIMIT);
    assert_contains(error.message, "16383");
    r3d_backend_destroy(backend);
    assert_int_equal(count_files("."), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_jpeg_keeps_saturated_colours_apart_at_an_edge),
        scratch_test(a_jpeg_puts_what_is_see_through_on_white),
        scratch_test(a_soft_shadow_has_no_bands_at_the_default_quality),
        scratch_test(a_webp_keeps_alpha_and_at_100_every_colour),
        scratch_test(a_frame_of_an_animation_leaves_no_trail_on_the_next),
        scratch_test(an_animation_does_not_hold_its_frames_raw),
        scratch_test(each_failed_allocation_is_an_error_that_keeps_the_old_file),
        scratch_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
