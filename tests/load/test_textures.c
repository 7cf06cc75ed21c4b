/* Textures from pixels. */
#include "meshes.h"

static r3d_texture *create(uint32_t width, uint32_t height, const uint32_t *pixels) {
    r3d_texture *texture = r3d_texture_create(
        &(r3d_texture_desc){.width = width, .height = height, .pixels = pixels}, NULL);
    assert_non_null(texture);
    return texture;
}

static double overlap(int cell, double low, double high) {
    return fmax(0, fmin(cell + 1, high) - fmax(cell, low));
}

static void assert_box_filtered(const r3d_image *image, uint32_t level, int x, int y) {
    const r3d_mip *from = &image->levels[level - 1], *to = &image->levels[level];
    const double w = (double)from->width / to->width, h = (double)from->height / to->height;
    for (int shift = 0; shift < 32; shift += 8) {
        double sum = 0;
        for (int j = 0; j < (int)from->height; j++)
            for (int i = 0; i < (int)from->width; i++)
                sum += (texel(image, level - 1, i, j) >> shift & 255) *
                       overlap(i, x * w, (x + 1) * w) * overlap(j, y * h, (y + 1) * h);
        assert_near(texel(image, level, x, y) >> shift & 255, sum / (w * h), 1.5);
    }
}

static void mip_levels_are_box_filtered_and_bordered_at_any_size(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {16, 8}, {7, 13}, {1, 9}, {22, 1}, {3, 2}};
    uint32_t pixels[128];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT(pixels); i++)
        pixels[i] = (uint32_t)random_in(&seed, 0, 4294967295.0);
    for (size_t s = 0; s < COUNT(sizes); s++) {
        r3d_texture *texture = create(sizes[s][0], sizes[s][1], pixels);
        const r3d_image *image = r3d_texture_image(texture);
        const r3d_mip *last = &image->levels[image->level_count - 1];
        assert_true(last->width == 1 && last->height == 1);
        for (uint32_t level = 0; level < image->level_count; level++) {
            const int w = (int)image->levels[level].width, h = (int)image->levels[level].height;
            for (int y = -1; y <= h; y++)
                for (int x = -1; x <= w; x++)
                    assert_int_equal(texel(image, level, x, y),
                                     texel(image, level, (x + w) % w, (y + h) % h));
            for (int i = 0; level && i < w * h; i++)
                assert_box_filtered(image, level, i % w, i / w);
        }
        r3d_texture_destroy(texture);
    }
}

static void alpha_is_premultiplied_and_classified(void **state) {
    (void)state;
    static const uint32_t pixels[][2] = {
        {0xFF0000FF, 0xFFFFFFFF}, {0xFF0000FF, 0x00FFFFFF}, {0, 0x800000FF}};
    static const uint32_t premultiplied[] = {0xFFFFFFFF, 0, 0x80000080};
    uint64_t previous = 0;
    for (uint32_t i = 0; i < 3; i++) {
        r3d_texture *texture = create(1, 2, pixels[i]), *twin = create(1, 2, pixels[i]);
        const r3d_image *image = r3d_texture_image(texture);
        assert_int_equal(image->alpha, i);
        assert_int_equal(texel(image, 0, 0, 1), premultiplied[i]);
        assert_true(image->hash != previous && image->hash == r3d_texture_image(twin)->hash);
        previous = image->hash;
        r3d_texture_destroy(texture);
        r3d_texture_destroy(twin);
    }
}

static void samples_are_bilinear_and_wrap_or_clamp(void **state) {
    (void)state;
    r3d_texture *texture = create(2, 1, (const uint32_t[]){0xFF000000, 0xFF0000FF});
    static const struct {
        float u, wrapped, clamped;
    } cases[] = {{0.25f, 0, 0}, {0.375f, 0.25f, 0.25f}, {0, 0.5f, 0},
                 {1, 0.5f, 1},  {-2.25f, 1, 0},         {NAN, 0.5f, 0}};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        float rgba[4];
        r3d_image_sample(r3d_texture_image(texture), 0, cases[i / 2].u, 7, i % 2, rgba);
        assert_near(rgba[0], i % 2 ? cases[i / 2].clamped : cases[i / 2].wrapped, 1e-6);
    }
    r3d_texture_destroy(texture);
}

static void bad_pixels_are_refused(void **state) {
    (void)state;
    const uint32_t pixels[4] = {0};
    r3d_error error;
    assert_null(r3d_texture_create(NULL, NULL));
    assert_null(r3d_texture_create(&(r3d_texture_desc){.width = 1, .height = 1}, &error));
    assert_contains(error.message, "NULL");
    assert_null(r3d_texture_create(&(r3d_texture_desc){.width = 1, .pixels = pixels}, &error));
    assert_contains(error.message, "empty");
    assert_null(r3d_texture_create(
        &(r3d_texture_desc){.width = 1, .height = 40000, .pixels = pixels}, &error));
    assert_contains(error.message, "limit");
    assert_null(r3d_texture_create(
        &(r3d_texture_desc){.width = 2, .height = 1, .pixels = pixels, .stride = 7}, &error));
    assert_contains(error.message, "stride");
}

static void alphas_just_short_of_solid_are_solid(void **state) {
    (void)state;
    static const struct {
        uint32_t odd, usual;
        r3d_alpha kind;
    } cases[] = {{0xFE2060C0, 0xFF2060C0, R3D_ALPHA_OPAQUE},
                 {0xFA2060C0, 0xFF2060C0, R3D_ALPHA_OPAQUE},
                 {0xFE2060C0, 0x002060C0, R3D_ALPHA_CUTOUT},
                 {0xF92060C0, 0xFF2060C0, R3D_ALPHA_BLEND},
                 {0xFC2060C0, 0xFC2060C0, R3D_ALPHA_BLEND}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint32_t pixels[16];
        for (size_t k = 0; k < COUNT(pixels); k++)
            pixels[k] = k == 5 ? cases[i].odd : cases[i].usual;
        r3d_texture *texture = create(4, 4, pixels);
        const r3d_image *image = r3d_texture_image(texture);
        const uint32_t odd = texel(image, 0, 1, 1);
        assert_int_equal(image->alpha, cases[i].kind);
        assert_int_equal(odd >> 24, cases[i].kind == R3D_ALPHA_BLEND ? cases[i].odd >> 24 : 255);
        assert_near(odd & 255, 0xC0 * (odd >> 24) / 255.0, 1);
        r3d_texture_destroy(texture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mip_levels_are_box_filtered_and_bordered_at_any_size),
        cmocka_unit_test(alpha_is_premultiplied_and_classified),
        cmocka_unit_test(samples_are_bilinear_and_wrap_or_clamp),
        cmocka_unit_test(bad_pixels_are_refused),
        cmocka_unit_test(alphas_just_short_of_solid_are_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
