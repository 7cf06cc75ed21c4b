#include "scratch.h"

static r3d_error error;

typedef struct sink {
    uint8_t *bytes;
    size_t size;
    int calls, fail_at;
} sink;

static bool collect(void *user, const void *bytes, size_t size) {
    sink *into = user;
    if (++into->calls == into->fail_at)
        return false;
    into->bytes = realloc(into->bytes, into->size + size);
    memcpy(into->bytes + into->size, bytes, size);
    into->size += size;
    return true;
}

static uint32_t big_endian(const uint8_t *p) {
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

/* stb_image ignores checksums. */
static void check_chunks(const sink *file) {
    size_t at = 8;
    while (at < file->size) {
        const size_t length = big_endian(file->bytes + at);
        assert_true(at + 12 + length <= file->size);
        uint32_t crc = UINT32_MAX;
        for (size_t bit = 0; bit < 8 * (4 + length); bit++)
            crc =
                crc >> 1 ^ ((crc ^ file->bytes[at + 4 + bit / 8] >> bit % 8) & 1 ? 0xEDB88320 : 0);
        assert_int_equal(big_endian(file->bytes + at + 8 + length), (uint32_t)~crc);
        at += 12 + length;
    }
    assert_memory_equal(file->bytes + at - 8, "IEND", 4);
}

static picture round_trip(r3d_memory_desc desc) {
    r3d_backend *backend = r3d_memory_backend(&desc, &error);
    sink file = {0};
    assert_int_equal(r3d_memory_write_png(backend, collect, &file, &error), R3D_OK);
    r3d_backend_destroy(backend);
    check_chunks(&file);
    const picture image = decode_png(file.bytes, file.size);
    free(file.bytes);
    assert_int_equal(image.width, desc.width);
    assert_int_equal(image.height, desc.height);
    return image;
}

static uint8_t *noise(size_t size) {
    uint64_t seed = size;
    uint8_t *bytes = malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_in(&seed, 0, 256);
    return bytes;
}

static void check_layout(uint32_t width, uint32_t height, r3d_pixel_format format, bool bottom_up,
                         bool opaque) {
    const size_t pitch = 4 * width + 12, size = pitch * height - 12;
    uint8_t *buffer = noise(size);
    for (size_t i = 3; i < size; i += 4)
        buffer[i] = opaque ? 255 : buffer[i] & 0xFE;
    uint8_t *top = bottom_up ? buffer + pitch * (height - 1) : buffer;
    const ptrdiff_t stride = bottom_up ? -(ptrdiff_t)pitch : (ptrdiff_t)pitch;
    const picture image = round_trip((r3d_memory_desc){
        .width = width, .height = height, .format = format, .pixels = top, .stride = stride});
    assert_int_equal(image.channels, opaque ? 3 : 4);
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            const uint8_t *p = top + y * stride + 4 * x, swapped[] = {p[2], p[1], p[0], p[3]};
            assert_int_equal(pixel_at(&image, x, y), big_endian(format == R3D_RGBA8 ? p : swapped));
        }
    }
    free(image.rgba);
    free(buffer);
}

static void every_layout_comes_back_pixel_for_pixel(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {1, 9}, {37, 5}, {R3D_MAX_TARGET_SIZE, 2}};
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (int how = 0; how < 8; how++)
            check_layout(sizes[i][0], sizes[i][1], how & 1 ? R3D_BGRA8 : R3D_RGBA8, how & 2,
                         how & 4);
}

static void a_file_of_several_chunks_comes_back(void **state) {
    (void)state;
    check_layout(400, 400, R3D_RGBA8, false, false);
}

static void one_clear_pixel_in_the_last_corner_keeps_the_alpha(void **state) {
    (void)state;
    uint8_t pixels[5 * 3 * 4];
    memset(pixels, 255, sizeof pixels);
    pixels[sizeof pixels - 1] = 254;
    const picture image = round_trip((r3d_memory_desc){.width = 5, .height = 3, .pixels = pixels});
    assert_int_equal(pixel_at(&image, 4, 2), 0xFFFFFFFE);
    free(image.rgba);
}

static void rgb565_spans_the_whole_range(void **state) {
    (void)state;
    uint16_t pixels[] = {0x0000, 0xFFFF, 0xF800, 0x07E0, 0x001F, 16 << 11 | 21 << 5 | 1};
    static const uint32_t expected[] = {0x000000FF, 0xFFFFFFFF, 0xFF0000FF,
                                        0x00FF00FF, 0x0000FFFF, 0x845508FF};
    const picture image = round_trip(
        (r3d_memory_desc){.width = 3, .height = 2, .format = R3D_RGB565, .pixels = pixels});
    for (int i = 0; i < 6; i++)
        assert_int_equal(pixel_at(&image, i % 3, i / 3), expected[i]);
    free(image.rgba);
}

static void premultiplied_colours_are_divided_by_alpha(void **state) {
    (void)state;
    uint8_t pixels[] = {51, 17, 0, 51, 0, 0, 0, 0, 9, 8, 7, 255};
    const picture image = round_trip(
        (r3d_memory_desc){.width = 3, .height = 1, .pixels = pixels, .premultiplied = true});
    assert_int_equal(pixel_at(&image, 0, 0), 0xFF550033);
    assert_int_equal(pixel_at(&image, 1, 0), 0);
    assert_int_equal(pixel_at(&image, 2, 0), 0x090807FF);
    free(image.rgba);
}

static void each_failed_allocation_is_an_error_that_keeps_the_old_file(void **state) {
    (void)state;
    allocation_counter counter = {0};
    uint8_t *pixels = noise(128 * 128 * 4);
    const r3d_memory_desc desc = {
        .width = 128, .height = 128, .pixels = pixels, .allocator = counting_allocator(&counter)};
    r3d_backend *backend = r3d_memory_backend(&desc, &error);
    const size_t held = counter.bytes;
    write_text("a.png", "old");
    size_t failures = 0;
    for (;; failures++) {
        counter.fail_at = counter.allocations + failures + 1;
        const r3d_status status = r3d_memory_save_png(backend, "a.png", &error);
        assert_int_equal(counter.bytes, held);
        assert_int_equal(count_files("."), 1);
        if (counter.allocations < counter.fail_at)
            break;
        assert_int_equal(status, R3D_ERROR_MEMORY);
        assert_string_equal(text_of("a.png"), "old");
    }
    assert_true(failures >= 3);
    const picture image = read_png("a.png");
    assert_memory_equal(image.rgba, pixels, 128 * 128 * 4);
    r3d_backend_destroy(backend);
    free(image.rgba);
    free(pixels);
}

static void a_failed_callback_is_not_called_again(void **state) {
    (void)state;
    r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = 4, .height = 4}, &error);
    for (int call = 1; call <= 4; call++) {
        sink file = {.fail_at = call};
        assert_int_equal(r3d_memory_write_png(backend, collect, &file, &error), R3D_ERROR_FILE);
        assert_int_equal(file.calls, call);
        free(file.bytes);
    }
    r3d_backend_destroy(backend);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = 4, .height = 4}, &error);
    assert_int_equal(r3d_memory_save_png(backend, NULL, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "path is NULL");
    assert_int_equal(r3d_memory_write_png(backend, NULL, NULL, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "callback is NULL");
    assert_int_equal(r3d_memory_save_png(NULL, "a.png", &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "backend is NULL");
    assert_int_equal(r3d_memory_save_png(&(r3d_backend){0}, "a.png", &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "not a memory backend");
    assert_int_equal(r3d_memory_save_png(backend, "missing/a.png", NULL), R3D_ERROR_FILE);
    assert_int_equal(count_files("."), 0);
    r3d_backend_destroy(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_comes_back_pixel_for_pixel),
        cmocka_unit_test(a_file_of_several_chunks_comes_back),
        cmocka_unit_test(one_clear_pixel_in_the_last_corner_keeps_the_alpha),
        cmocka_unit_test(rgb565_spans_the_whole_range),
        cmocka_unit_test(premultiplied_colours_are_divided_by_alpha),
        scratch_test(each_failed_allocation_is_an_error_that_keeps_the_old_file),
        cmocka_unit_test(a_failed_callback_is_not_called_again),
        scratch_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
