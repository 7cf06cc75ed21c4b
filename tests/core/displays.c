/* Small displays: RGB565, dithering, and bands. */
#include "shapes.h"

enum { WIDTH = 320, HEIGHT = 240 };

typedef struct display {
    uint16_t pixels[HEIGHT][WIDTH], buffers[2][HEIGHT][WIDTH];
    uint32_t rows, flushes, fail_at;
} display;

/* As a host does whose last band may still be on its way to the display. */
static bool flush(void *user, r3d_memory_image *band, uint32_t top) {
    display *self = user;
    assert_int_equal(top, self->rows);
    assert_ptr_equal(band->pixels, self->buffers[self->flushes % 2]);
    memcpy(self->pixels[top], band->pixels, band->height * sizeof *self->pixels);
    self->rows += band->height;
    band->pixels = self->buffers[++self->flushes % 2];
    return self->flushes != self->fail_at;
}

static display screen;

static r3d_memory_desc banded(uint32_t rows) {
    memset(&screen, 0, sizeof screen);
    return (r3d_memory_desc){.width = WIDTH,
                             .height = HEIGHT,
                             .format = R3D_RGB565,
                             .pixels = screen.buffers[0],
                             .dither = true,
                             .band_rows = rows,
                             .flush = flush,
                             .user = &screen};
}

static void show(const r3d_scene *scene, r3d_memory_desc desc) {
    r3d_backend *backend = r3d_memory_backend(&desc, NULL);
    render_once(scene, backend,
                &(r3d_renderer_desc){.allocator = desc.allocator,
                                     .threads.count = desc.allocator.user ? 1 : 3});
    r3d_backend_destroy(backend);
}

static void bands_of_any_height_add_up_to_the_whole_picture(void **state) {
    r3d_mesh *ring = make_torus(colored(1, 0.6f, 0.2f), 14, r3d_mat4_identity());
    const r3d_object objects[] = {{.mesh = ring},
                                  {.mesh = ring,
                                   .world = placed(0.5, 0, 1, 0.7),
                                   .style = &(r3d_style){.transparency = 0.5f}}};
    const uint32_t heights[] = {1, 7, 16, 24, 100, 1000};
    for (uint32_t i = 0; i < COUNT(heights); i++) {
        r3d_scene scene = {.objects = objects,
                           .object_count = 2,
                           .camera.eye = {0, 2, 4},
                           .background = {0.7f, 0.8f, 0.9f},
                           .mode = i % 2 ? R3D_MODE_SOLID_EDGES : R3D_MODE_SOLID,
                           .dashes_hidden_edges = i == 3};
        if (i == 2)
            r3d_scene_use_studio(&scene);
        r3d_memory_desc desc = banded(heights[i]);
        desc.samples = (uint32_t[]){1, 4, 16}[i % 3];
        show(&scene, desc);
        assert_int_equal(screen.flushes, (HEIGHT + heights[i] - 1) / heights[i]);
        desc.band_rows = 0;
        desc.flush = NULL;
        show(&scene, desc);
        assert_memory_equal(screen.pixels, screen.buffers[0], sizeof screen.pixels);
    }
    r3d_mesh_destroy(ring);
}

static void a_flush_that_fails_ends_the_frame_with_an_error(void **state) {
    const r3d_memory_desc desc = banded(16);
    screen.fail_at = 3;
    r3d_backend *backend = r3d_memory_backend(&desc, NULL);
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_error error;
    assert_int_equal(r3d_render(renderer, &(r3d_scene){.camera.eye.z = 1}, backend, &error),
                     R3D_ERROR_BACKEND);
    assert_contains(error.message, "row 32");
    assert_int_equal(screen.flushes, 3);
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
}

/* Rounding alone is up to 4 levels off. */
static void dithering_keeps_the_mean_of_a_colour_in_either_byte_order(void **state) {
    for (uint32_t level = 0; level < 256; level += 15) {
        const r3d_scene scene = {.camera.eye.z = 1, .background = r3d_color_hex(0x010101 * level)};
        uint16_t words[2][8 * 8];
        for (uint32_t i = 0; i < 2; i++)
            show(&scene, (r3d_memory_desc){8, 8, i ? R3D_RGB565_SWAPPED : R3D_RGB565, words[i],
                                           .dither = true});
        double red = 0, green = 0, blue = 0;
        for (uint32_t i = 0; i < COUNT(*words); i++) {
            assert_int_equal(words[1][i], (uint16_t)(words[0][i] << 8 | words[0][i] >> 8));
            red += (words[0][i] >> 11) * 255.0 / 31 / 64;
            green += (words[0][i] >> 5 & 63) * 255.0 / 63 / 64;
            blue += (words[0][i] & 31) * 255.0 / 31 / 64;
        }
        const double allowed = level % 255 ? 0.5 : 1e-9;
        assert_near(red, level, allowed);
        assert_near(green, level, allowed);
        assert_near(blue, level, allowed);
    }
}

/* The budget of docs/embedding.md, for as many triangles as Spot has. */
static void a_frame_in_bands_stays_within_its_budget(void **state) {
    r3d_material material = colored(1, 1, 1);
    r3d_texture *texture = make_noise(64, 64, false);
    material.texture = texture;
    r3d_mesh *ring = make_torus(material, 39, r3d_mat4_identity());
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        allocation_counter counter = {0};
        r3d_memory_desc desc = banded(16);
        desc.samples = samples;
        desc.allocator = counting_allocator(&counter);
        show(&(r3d_scene){.objects = &(r3d_object){.mesh = ring},
                          .object_count = 1,
                          .camera.eye = {0, 2, 4}},
             desc);
        assert_int_equal(screen.rows, HEIGHT);
        assert_in_range(counter.peak, 1, samples > 1 ? 400000 : 250000);
    }
    r3d_mesh_destroy(ring);
    r3d_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_of_any_height_add_up_to_the_whole_picture),
        cmocka_unit_test(a_flush_that_fails_ends_the_frame_with_an_error),
        cmocka_unit_test(dithering_keeps_the_mean_of_a_colour_in_either_byte_order),
        cmocka_unit_test(a_frame_in_bands_stays_within_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
