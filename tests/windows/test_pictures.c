/* Change one struct, get the same picture. */
#include "harness.h"
#include "spy.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

static void assert_like_memory(stage *s, const variant *v, int width, int height, int reach,
                               int levels, double share) {
    const picture expected = picture_of(s, NULL, width, height);
    const picture actual = picture_of(s, v, width, height);
    const double wrong = wrong_share(actual, expected, reach, levels);
    print_message("%.4f%% of the pixels are wrong\n", 100 * wrong);
    assert_true(wrong <= share);
    free(expected.pixels);
    free(actual.pixels);
}

static void use_renderer(stage *s, r3d_renderer_desc desc) {
    r3d_renderer_destroy(s->renderer);
    s->renderer = r3d_renderer_create(&desc, NULL);
    assert_non_null(s->renderer);
}

static void the_unlit_soup_looks_as_in_memory(void **state) {
    stage *s = stage_of(r3d_load_obj(ORDER_SCENE("soup"), NULL, NULL));
    s->scene.shading = R3D_SHADING_UNLIT;
    assert_like_memory(s, *state, 640, 480, 1, 24, 0.005);
    stage_destroy(s);
}

static void the_textured_cow_looks_as_in_memory(void **state) {
    stage *s = stage_of(r3d_load_obj(shared_file("models/spot/spot_triangulated.obj"), NULL, NULL));
    int width, height;
    void *texels = stbi_load(shared_file("models/spot/spot_texture.png"), &width, &height, NULL, 4);
    s->texture = r3d_texture_create(
        &(r3d_texture_desc){.width = width, .height = height, .pixels = texels}, NULL);
    assert_non_null(s->texture);
    stbi_image_free(texels);
    const r3d_override hide = {R3D_ANY,
                               R3D_ANY,
                               {.diffuse = {1, 1, 1},
                                .ambient = {1, 1, 1},
                                .specular = {0.35f, 0.35f, 0.35f},
                                .shininess = 32,
                                .texture = s->texture}};
    s->object.overrides = &hide;
    s->object.override_count = 1;
    const r3d_light lights[] = {{.kind = R3D_LIGHT_AMBIENT, .color = {0.2f, 0.2f, 0.2f}},
                                {.vector = {1, 2, -1}, .color = {1, 1, 1}}};
    s->scene.lights = lights;
    s->scene.light_count = COUNT(lights);
    s->scene.camera =
        (r3d_camera){.eye = {1.9, 0.8, -1.5}, .target = {0, 0.1, 0.2}, .fov_degrees = 45};
    s->scene.cull = R3D_CULL_BACK;
    assert_like_memory(s, *state, 640, 480, 1, 24, 0.005);
    stage_destroy(s);
}

static void every_look_is_as_in_memory(void **state) {
    const unsigned looks[] = {FLAT,
                              SMOOTH,
                              SMOOTH | TINTED,
                              TRANSLUCENT,
                              SMOOTH | TRANSLUCENT,
                              TEXTURED,
                              TEXTURED | CLAMPED,
                              TEXTURED | TINTED,
                              TEXTURED | HOLES,
                              TEXTURED | TRANSLUCENT,
                              TEXTURED | TRANSLUCENT | HOLES};
    for (size_t i = 0; i < 3 * COUNT(looks); i++) {
        stage *s = stage_soup(6, looks[i / 3]);
        s->scene.shading = i % 3 == 2 ? R3D_SHADING_UNLIT : R3D_SHADING_GOURAUD;
        s->scene.camera.projection = i % 3 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
        s->scene.background_transparency = (float)(i % 5 % 3) / 2;
        assert_like_memory(s, *state, 160, 120, 1, 8, 0.005);
        stage_destroy(s);
    }
}

static void many_blended_triangles_shared_among_threads_are_as_in_memory(void **state) {
    stage *s = stage_soup(30, TEXTURED | TRANSLUCENT);
    use_renderer(s, (r3d_renderer_desc){.threads.count = 7});
    assert_like_memory(s, *state, 160, 120, 1, 8, 0.005);
    assert_true(r3d_renderer_stats(s->renderer).triangles_drawn > 100);
    stage_destroy(s);
}

/* The triangles span several tiles, and some the picture's edge. */
static void mended_triangles_cover_exactly_the_pixels_that_they_do_in_memory(void **state) {
    for (int smooth = 0; smooth < 2; smooth++) {
        stage *s = stage_soup(300, smooth ? SMOOTH : FLAT);
        s->scene.shading = R3D_SHADING_UNLIT;
        s->scene.order = R3D_ORDER_FAST;
        s->scene.camera.fov_degrees = 15;
        assert_like_memory(s, *state, 333, 217, 0, smooth ? 24 : 0, 0);
        stage_destroy(s);
    }
}

static void plain_and_textured_runs_by_turns_give_the_same_bytes_on_any_processor(void **state) {
    stage *s =
        stage_of(r3d_load_obj(SOURCE_DIR "/examples/models/lighthouse/lighthouse.obj", NULL, NULL));
    for (int clear = 0; clear < 2; clear++) {
        s->scene.background_transparency = (float)clear;
        use_renderer(s, (r3d_renderer_desc){.threads.count = 5});
        assert_like_memory(s, *state, 803, 601, 1, 8, 0.0005);
        const picture expected = picture_of(s, *state, 803, 601);
        for (r3d_simd simd = R3D_SIMD_SCALAR; simd <= R3D_SIMD_SSE2; simd++) {
            use_renderer(s, (r3d_renderer_desc){.threads.count = 1, .simd = simd});
            const picture actual = picture_of(s, *state, 803, 601);
            assert_memory_equal(actual.pixels, expected.pixels, 803 * 601 * sizeof(uint32_t));
            free(actual.pixels);
        }
        free(expected.pixels);
    }
    stage_destroy(s);
}

static void a_picture_too_large_for_the_cache_is_as_in_memory(void **state) {
    stage *s = stage_soup(6, TEXTURED);
    assert_like_memory(s, *state, 1296, 810, 0, 1, 0.001);
    stage_destroy(s);
}

static void hidden_line_faces_stay_see_through(void **state) {
    stage *s = stage_soup(6, FLAT);
    s->scene.mode = R3D_MODE_HIDDEN_LINE;
    s->scene.background_transparency = 1;
    assert_like_memory(s, *state, 160, 120, 1, 8, 0.005);
    stage_destroy(s);
}

/* A wall that overfills the picture, in rows of bricks whose corners lie on other bricks' edges. */
static stage *stage_wall(bool smooth) {
    enum { ROWS = 14, COLUMNS = 10, CORNERS = 4 * ROWS * COLUMNS };
    float positions[CORNERS][3], colors[CORNERS][3];
    uint64_t seed = 3;
    for (int i = 0; i < CORNERS; i++) {
        const int row = i / 4 / COLUMNS, column = i / 4 % COLUMNS;
        const int x = 16 * (column + (i % 4 == 1 || i % 4 == 2)) + 5 * (row % 3) - 88;
        const int y = 12 * (row + (i % 4 >= 2)) - 84;
        /* Sheared by amounts that are exact in 1/256 pixel, so that the bricks truly meet. */
        memcpy(positions[i], (float[3]){x + y * 0.109375f, y + x * 0.203125f, 0}, 12);
        const float blue = smooth || i % 4 == 0 ? (float)random_in(&seed, 0, 1) : colors[i - 1][2];
        memcpy(colors[i], (float[3]){1, 0.5f, blue}, 12);
    }
    const r3d_mesh_section quads = {.index_count = CORNERS, .corners = 4};
    const r3d_mesh_desc desc = {.vertex_count = CORNERS,
                                .positions = *positions,
                                .colors = *colors,
                                .section_count = 1,
                                .sections = &quads};
    stage *s = stage_of(r3d_mesh_create(&desc, NULL));
    s->scene.camera =
        (r3d_camera){.eye = {0, 0, 100}, .projection = R3D_ORTHOGRAPHIC, .height = 96};
    s->scene.shading = R3D_SHADING_UNLIT;
    return s;
}

static void no_background_shows_between_triangles(void **state) {
    for (int smooth = 0; smooth < 2; smooth++) {
        stage *s = stage_wall(smooth);
        const picture p = picture_of(s, *state, 96, 96);
        for (int i = 0; i < p.width * p.height; i++)
            assert_int_equal(p.pixels[i] >> 16, 0xFFFF);
        free(p.pixels);
        stage_destroy(s);
    }
}

static void raster_mode_gives_the_memory_backends_bytes(void **state) {
    enum { WIDTH = 101, HEIGHT = 67, STRIDE = 4 * WIDTH + 12 };
    static uint8_t expected[HEIGHT][STRIDE], actual[HEIGHT][STRIDE];
    stage *s = stage_soup(20, TEXTURED | TRANSLUCENT | HOLES);
    s->scene.shading = R3D_SHADING_PHONG;
    for (int i = 0; i < 30; i++) {
        if (i == 24)
            r3d_scene_use_studio(&s->scene);
        s->scene.background_transparency = (float)(i % 3) / 2;
        r3d_memory_desc desc = {.width = WIDTH,
                                .height = HEIGHT,
                                .format = i & 1 ? R3D_BGRA8 : R3D_RGBA8,
                                .pixels = expected[HEIGHT - 1],
                                .stride = -STRIDE,
                                .samples = i & 8   ? 16
                                           : i & 2 ? 1
                                                   : 0,
                                .premultiplied = i & 4};
        r3d_backend *memory = r3d_memory_backend(&desc, NULL);
        render(s, memory);
        desc.pixels = actual[HEIGHT - 1];
        assert_int_equal(r3d_memory_resize(memory, &desc, NULL), R3D_OK);
        r3d_backend *backend =
            make_backend(*state, (r3d_gdi_desc){.read_back = memory, .samples = desc.samples});
        render(s, backend);
        assert_memory_equal(actual, expected, sizeof actual);
        r3d_backend_destroy(backend);
        r3d_backend_destroy(memory);
    }
    stage_destroy(s);
}

/* The calls that a second frame makes. */
static spy_log calls_for(stage *s, const variant *v) {
    r3d_backend *memory = r3d_memory_backend(&(r3d_memory_desc){.width = 160, .height = 120}, NULL);
    r3d_backend *backend = make_backend(v, (r3d_gdi_desc){.read_back = memory});
    s->scene.camera.projection = R3D_ORTHOGRAPHIC;
    s->scene.shading = R3D_SHADING_UNLIT;
    spy_start();
    render(s, backend);
    spy_start();
    render(s, backend);
    r3d_backend_destroy(backend);
    r3d_backend_destroy(memory);
    stage_destroy(s);
    return spy;
}

static void gdi_paints_with_polygons_gradients_and_pens(void **state) {
    spy_log calls = calls_for(stage_soup(1, FLAT), *state);
    assert_true(calls.polygons == 1 && !calls.gradients && !calls.gdi_created);
    calls = calls_for(stage_soup(1, SMOOTH), *state);
    assert_true(calls.gradients == 1 && !calls.polygons);
    for (int width = 1; width <= 3; width += 2) {
        stage *s = stage_soup(1, FLAT);
        s->scene.mode = R3D_MODE_WIRE;
        s->scene.wire_color = &(r3d_color){1, 1, 0};
        s->scene.line_width = (float)width;
        calls = calls_for(s, *state);
        assert_true(calls.polylines >= 3 && !calls.polygons);
    }
}

static void direct2d_fills_aliased_and_reuses_brushes_and_bitmaps(void **state) {
    const unsigned looks[] = {FLAT, SMOOTH, TEXTURED};
    for (size_t i = 0; i < COUNT(looks); i++) {
        const spy_log calls = calls_for(stage_soup(5, looks[i]), *state);
        assert_true(calls.geometry_fills >= 5);
        assert_int_equal(calls.unsafe_fills + calls.brushes + calls.bitmaps + calls.bitmap_draws,
                         0);
    }
}

static void direct2d_gives_a_texture_a_bitmap_of_its_own(void **state) {
    int bitmaps[2];
    for (int i = 0; i < 2; i++) {
        stage *s = stage_soup(1, i ? TEXTURED : SMOOTH);
        s->scene.shading = R3D_SHADING_UNLIT;
        s->scene.camera.projection = R3D_ORTHOGRAPHIC;
        spy_start();
        free(picture_of(s, *state, 160, 120).pixels);
        bitmaps[i] = spy.bitmaps;
        stage_destroy(s);
    }
    assert_true(bitmaps[1] > bitmaps[0]);
}

static void direct2d_fills_a_run_of_one_colour_at_once(void **state) {
    stage *s = stage_soup(4, FLAT);
    s->scene.mode = R3D_MODE_WIRE;
    s->scene.wire_color = &(r3d_color){1, 1, 0};
    assert_in_range(calls_for(s, *state).geometry_fills, 1, 2); /* for 24 triangles or more */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        NATIVE_TEST(the_unlit_soup_looks_as_in_memory),
        NATIVE_TEST(the_textured_cow_looks_as_in_memory),
        NATIVE_TEST(every_look_is_as_in_memory),
        TEST_WITH(many_blended_triangles_shared_among_threads_are_as_in_memory, GDI_NATIVE),
        TEST_WITH(mended_triangles_cover_exactly_the_pixels_that_they_do_in_memory, GDI_NATIVE),
        TEST_WITH(plain_and_textured_runs_by_turns_give_the_same_bytes_on_any_processor,
                  GDI_NATIVE),
        TEST_WITH(a_picture_too_large_for_the_cache_is_as_in_memory, GDI_NATIVE),
        NATIVE_TEST(hidden_line_faces_stay_see_through),
        NATIVE_TEST(no_background_shows_between_triangles),
        RASTER_TEST(raster_mode_gives_the_memory_backends_bytes),
        TEST_WITH(gdi_paints_with_polygons_gradients_and_pens, GDI_NATIVE),
        TEST_WITH(direct2d_fills_aliased_and_reuses_brushes_and_bitmaps, D2D_NATIVE),
        TEST_WITH(direct2d_gives_a_texture_a_bitmap_of_its_own, D2D_NATIVE),
        TEST_WITH(direct2d_fills_a_run_of_one_colour_at_once, D2D_NATIVE),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
