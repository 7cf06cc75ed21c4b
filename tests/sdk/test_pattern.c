#include "props.h"

enum { SIZE = 96, PIXELS = SIZE * SIZE };

static r3d_pattern *patterns[2];
static r3d_mesh *bare; /* has no texture coordinates */

/* The pattern with cells of this many pixels, moved left by `shift` pixels. */
static photo sample(int kind, uint32_t rgb, double cell, double shift) {
    const float tile_size = (float)(R3D_PATTERN_CELLS * cell / SIZE);
    const r3d_override all = {R3D_ANY, R3D_ANY,
                              r3d_pattern_material(patterns[kind], r3d_color_hex(rgb), tile_size)};
    r3d_scene scene = {&(r3d_object){bare, {{0}}, &all, 1}, 1, face_on,
                       .shading = R3D_SHADING_UNLIT};
    scene.camera.height = 1;
    r3d_orbit_pan(&scene.camera, SIZE, -shift, -shift);
    return shoot(&scene, SIZE, SIZE);
}

static double channel(const photo *p, uint32_t i, int shift) {
    return photo_rgb(p, i % SIZE, i / SIZE) >> shift & 255;
}

static double mean(const photo *p, int shift) {
    double sum = 0;
    for (uint32_t i = 0; i < PIXELS; i++)
        sum += channel(p, i, shift);
    return sum / PIXELS;
}

/* The root mean square of the change in red when the pattern moves. */
static double change(int kind, double cell, double shift) {
    const photo a = sample(kind, 0x808080, cell, 0), b = sample(kind, 0x808080, cell, shift);
    double sum = 0;
    for (uint32_t i = 0; i < PIXELS; i++)
        sum += pow(channel(&a, i, 16) - channel(&b, i, 16), 2);
    r3d_backend_destroy(a.backend);
    r3d_backend_destroy(b.backend);
    return sqrt(sum / PIXELS);
}

static void a_pattern_has_the_colour_that_was_asked_for(void **state) {
    (void)state;
    const uint32_t colors[] = {0xb03020, 0x204080, 0x101010, 0x000000};
    for (int i = 0; i < 8; i++) {
        const photo p = sample(i % 2, colors[i / 2], 6, 0);
        for (int shift = 0; shift < 24; shift += 8)
            assert_near(mean(&p, shift), colors[i / 2] >> shift & 255, 1.5);
        r3d_backend_destroy(p.backend);
    }
}

static void a_pattern_shows_without_coordinates_and_repeats_at_its_tile_size(void **state) {
    (void)state;
    for (int kind = 0; kind < 2; kind++) {
        assert_true(change(kind, 12, 6) > 8);
        assert_true(change(kind, 2.5, 1.25) > 0.5);
        assert_near(change(kind, 2.5, 2.5 * R3D_PATTERN_CELLS), 0, 0.3);
    }
}

static void a_small_pattern_does_not_shimmer_as_it_moves(void **state) {
    (void)state;
    for (int kind = 0; kind < 2; kind++)
        for (int step = 0; step < 16; step++)
            assert_near(change(kind, 2 * pow(0.8, step), 0.5), 0, 2.5);
}

static void a_pattern_has_no_seam(void **state) {
    (void)state;
    for (int kind = 0; kind < 2; kind++) {
        const r3d_material material = r3d_pattern_material(patterns[kind], (r3d_color){0}, 1);
        const r3d_image *image = r3d_texture_image(material.texture);
        const r3d_mip level = image->levels[0];
        double steepest = 0, at_seam = 0;
        for (uint32_t x = 0; x < level.width; x++) {
            double step = 0;
            for (uint32_t y = 0; y < level.height; y++) {
                const uint32_t *row = image->texels + level.offset + y * (level.width + 2);
                step += abs((int)(row[x] & 255) - (int)(row[(x + 1) % level.width] & 255));
            }
            at_seam = step;
            steepest = x + 1 < level.width ? fmax(steepest, step) : steepest;
        }
        assert_true(at_seam <= steepest);
    }
}

static void every_failure_is_an_error_with_no_leak(void **state) {
    (void)state;
    r3d_error error;
    assert_null(r3d_pattern_create((r3d_pattern_kind)9, NULL, &error));
    assert_int_equal(error.code, R3D_ERROR_ARGUMENT);
    r3d_pattern_destroy(NULL);
    assert_null(r3d_pattern_material(NULL, (r3d_color){1, 0, 0}, 1).texture);
    for (size_t fail_at = 1, done = 0; !done; fail_at++) {
        allocation_counter counter = {.fail_at = fail_at};
        const r3d_allocator allocator = counting_allocator(&counter);
        r3d_pattern *pattern = r3d_pattern_create(R3D_PATTERN_CLOTH, &allocator, &error);
        done = pattern != NULL;
        assert_true(done ? fail_at > 3 : error.code == R3D_ERROR_MEMORY);
        r3d_pattern_destroy(pattern);
        assert_int_equal(counter.bytes, 0);
    }
}

static int weave(void **state) {
    (void)state;
    bare = square_of(NULL);
    patterns[0] = r3d_pattern_create(R3D_PATTERN_CLOTH, NULL, NULL);
    patterns[1] = r3d_pattern_create(R3D_PATTERN_LEATHER, NULL, NULL);
    return patterns[0] && patterns[1] ? 0 : 1;
}

static int tidy(void **state) {
    (void)state;
    r3d_pattern_destroy(patterns[0]);
    r3d_pattern_destroy(patterns[1]);
    r3d_mesh_destroy(bare);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_has_the_colour_that_was_asked_for),
        cmocka_unit_test(a_pattern_shows_without_coordinates_and_repeats_at_its_tile_size),
        cmocka_unit_test(a_small_pattern_does_not_shimmer_as_it_moves),
        cmocka_unit_test(a_pattern_has_no_seam),
        cmocka_unit_test(every_failure_is_an_error_with_no_leak),
    };
    return cmocka_run_group_tests(tests, weave, tidy);
}
