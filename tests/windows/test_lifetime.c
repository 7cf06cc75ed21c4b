/* test_lifetime [PART OF A NAME]: windows that change and vanish, devices that are lost, and calls
 * that fail. */
#include "harness.h"
#include "spy.h"

typedef struct fixture {
    const variant *variant;
    stage *stage;
    HWND window;
    allocation_counter counter;
    r3d_backend *backend;
} fixture;

static r3d_gdi_desc on_window(fixture *f) {
    return (r3d_gdi_desc){.window = f->window, .allocator = counting_allocator(&f->counter)};
}

static void start(fixture *f, void **state, uint32_t triangles, unsigned looks) {
    spy_start();
    *f = (fixture){
        .variant = *state, .stage = stage_soup(triangles, looks), .window = open_window(80, 60)};
    f->backend = make_backend(f->variant, on_window(f));
}

/* Also asserts that nothing has leaked. */
static void finish(fixture *f) {
    r3d_backend_destroy(f->backend);
    assert_int_equal(spy.gdi_alive, 0);
    assert_int_equal(spy_com_references(), 0);
    assert_int_equal(f->counter.bytes, 0);
    DestroyWindow(f->window);
    stage_destroy(f->stage);
}

static void assert_draws(fixture *f) {
    r3d_orbit_rotate(&f->stage->scene.camera, 0.5, 0);
    render(f->stage, f->backend);
    RECT client;
    GetClientRect(f->window, &client);
    const bool native = f->variant->mode == R3D_WIN32_NATIVE;
    const picture expected = picture_of(f->stage, &variants[native ? GDI_NATIVE : GDI_RASTER],
                                        client.right, client.bottom);
    assert_window_shows(f->window, expected, native, native ? 8 : 0, native ? 0.005 : 0);
    free(expected.pixels);
}

static void assert_fails(fixture *f, r3d_status code, const char *part) {
    r3d_error error;
    assert_int_equal(r3d_render(f->stage->renderer, &f->stage->scene, f->backend, &error), code);
    assert_contains(error.message, part);
}

static void the_picture_follows_the_windows_size(void **state) {
    fixture f;
    start(&f, state, 5, SMOOTH);
    const int sizes[][2] = {{80, 60}, {201, 97}, {33, 150}, {1, 1}, {64, 64}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        resize_window(f.window, sizes[i][0], sizes[i][1]);
        assert_draws(&f);
    }
    finish(&f);
}

static void a_child_window_shows_the_picture(void **state) {
    fixture f;
    start(&f, state, 5, SMOOTH);
    HWND child =
        CreateWindowA("test", "", WS_CHILD | WS_VISIBLE, 0, 0, 80, 60, f.window, NULL, NULL, NULL);
    r3d_backend_destroy(f.backend);
    f.backend = make_backend(f.variant, (r3d_gdi_desc){.window = child});
    assert_draws(&f);
    finish(&f);
}

static void an_empty_or_minimised_window_draws_nothing_and_is_no_error(void **state) {
    fixture f;
    start(&f, state, 5, FLAT);
    assert_draws(&f);
    for (int i = 0; i < 3; i++) {
        if (i < 2)
            resize_window(f.window, i * 80, 0);
        else
            ShowWindow(f.window, SW_MINIMIZE);
        const spy_log before = spy;
        render(f.stage, f.backend);
        assert_memory_equal(&spy, &before, sizeof spy);
        ShowWindow(f.window, SW_RESTORE);
        resize_window(f.window, 80, 60);
        assert_draws(&f);
    }
    finish(&f);
}

static void a_thousand_frames_with_resizes_leak_nothing(void **state) {
    fixture f;
    start(&f, state, 1, TEXTURED);
    stage *stages[] = {f.stage, stage_soup(1, SMOOTH),
                       stage_soup(1, TEXTURED | HOLES | TRANSLUCENT)};
    stages[1]->scene.mode = R3D_MODE_SOLID_WIRE;
    stages[1]->scene.line_width = 3;
    for (int frame = 0; frame < 1000; frame++) {
        if (frame % 10 == 0)
            resize_window(f.window, 40 + frame % 70, 30 + frame % 90);
        stage *s = stages[frame / 2 % 3];
        s->scene.background_transparency = frame >= 400 && frame < 600;
        render(s, f.backend);
        /* A DIB and its DC; a target, three brushes, the sheet and some levels of one texture. */
        assert_in_range(spy.gdi_alive, 0, 2);
        assert_in_range(spy_com_references(), 0, 16);
    }
    assert_true(spy.gdi_created > 20);
    assert_int_equal(spy.factories > 0, f.variant->d2d);
    stage_destroy(stages[1]);
    stage_destroy(stages[2]);
    finish(&f);
}

static void a_steady_frame_allocates_nothing(void **state) {
    fixture f;
    start(&f, state, 5, TEXTURED);
    render(f.stage, f.backend);
    render(f.stage, f.backend);
    const size_t allocations = f.counter.allocations;
    render(f.stage, f.backend);
    assert_int_equal(f.counter.allocations, allocations);
    finish(&f);
}

static void a_lost_device_is_replaced_within_the_frame(void **state) {
    fixture f;
    start(&f, state, 5, TEXTURED);
    assert_draws(&f);
    spy.end_draw_result = (HRESULT)D2DERR_RECREATE_TARGET;
    spy.failing_end_draws = 1;
    const int bitmaps = spy.bitmaps;
    render(f.stage, f.backend);
    assert_true(spy.bitmaps > bitmaps);
    spy.failing_end_draws = 1;
    assert_draws(&f);

    spy.failing_end_draws = 2;
    assert_fails(&f, R3D_ERROR_BACKEND, "the device was lost (HRESULT 0x8899000C)");
    assert_draws(&f);
    finish(&f);
}

static void the_callers_lost_target_is_an_error_until_it_is_replaced(void **state) {
    fixture f;
    start(&f, state, 5, TEXTURED);
    const sheet paper = sheet_filled(80, 60, 0);
    for (int lost = 1; lost >= 0; lost--) {
        const r3d_d2d_desc desc = {.target = target_on(paper), .mode = f.variant->mode};
        assert_int_equal(r3d_d2d_retarget(f.backend, &desc, NULL), R3D_OK);
        release(desc.target);
        render(f.stage, f.backend);
        spy.end_draw_result = (HRESULT)D2DERR_RECREATE_TARGET;
        spy.failing_end_draws = lost;
        if (lost)
            assert_fails(&f, R3D_ERROR_BACKEND, "0x8899000C");
    }
    const picture expected = picture_of(f.stage, f.variant, 80, 60);
    assert_near(wrong_share(paper.picture, expected, 0, 0), 0, 0);
    free(expected.pixels);
    sheet_destroy(paper);
    finish(&f);
}

static void a_failed_end_draw_is_an_error_with_its_code(void **state) {
    fixture f;
    start(&f, state, 5, TEXTURED);
    spy.end_draw_result = E_FAIL;
    spy.failing_end_draws = 1;
    assert_fails(&f, R3D_ERROR_BACKEND, "EndDraw failed (HRESULT 0x80004005)");
    assert_draws(&f);
    finish(&f);
}

static void a_failed_dib_is_an_error_with_its_code(void **state) {
    fixture f;
    start(&f, state, 5, FLAT);
    f.stage->scene.background_transparency = 0.5f; /* so that Direct2D needs one too */
    render(f.stage, f.backend);
    resize_window(f.window, 90, 70);
    spy.fail_dib = true;
    assert_fails(&f, R3D_ERROR_BACKEND, "DIB of 90 by 70 pixels (Windows error 8)");
    spy.fail_dib = false;
    resize_window(f.window, 80, 60);
    render(f.stage, f.backend);
    finish(&f);
}

static void each_failed_allocation_is_an_error(void **state) {
    fixture f;
    start(&f, state, 2, TEXTURED);
    f.stage->scene.shading = R3D_SHADING_UNLIT;
    size_t fail_at = 0;
    do {
        r3d_backend_destroy(f.backend);
        assert_int_equal(f.counter.bytes, 0);
        f.counter = (allocation_counter){.fail_at = ++fail_at};
        r3d_error error = {0};
        f.backend = try_backend(f.variant, on_window(&f), &error);
        if (f.backend)
            r3d_render(f.stage->renderer, &f.stage->scene, f.backend, &error);
        assert_int_equal(error.code, f.counter.allocations < fail_at ? R3D_OK : R3D_ERROR_MEMORY);
        f.counter.fail_at = 0;
        if (f.backend && error.code)
            assert_draws(&f);
    } while (!f.backend || f.counter.allocations >= fail_at);
    assert_true(fail_at > 2);
    finish(&f);
}

static void a_destroyed_window_is_an_error_with_its_code(void **state) {
    fixture f;
    start(&f, state, 5, FLAT);
    render(f.stage, f.backend);
    DestroyWindow(f.window);
    assert_fails(&f, R3D_ERROR_BACKEND, "the window does not exist (Windows error 1400)");
    r3d_error error;
    assert_null(try_backend(f.variant, on_window(&f), &error));
    assert_contains(error.message, "Windows error 1400");
    finish(&f);
}

static void a_deleted_dc_is_an_error_with_its_code(void **state) {
    fixture f;
    start(&f, state, 5, FLAT);
    const sheet paper = sheet_filled(8, 8, 0);
    assert_int_equal(r3d_gdi_retarget(f.backend, &(r3d_gdi_desc){.dc = paper.dc}, NULL), R3D_OK);
    sheet_destroy(paper);
    assert_fails(&f, R3D_ERROR_BACKEND, "the DC does not exist (Windows error 6)");
    finish(&f);
}

static void a_bad_desc_is_refused_with_its_fault(void **state) {
    fixture f;
    start(&f, state, 5, FLAT);
    r3d_backend *small =
        r3d_memory_backend(&(r3d_memory_desc){.width = 1, .height = 1, .format = R3D_RGB565}, NULL);
    const struct {
        r3d_gdi_desc desc;
        const char *fault;
    } cases[] = {{{0}, "the window is NULL"},
                 {{.window = f.window, .read_back = small}, "only one"},
                 {{.window = f.window, .samples = 2}, "samples"},
                 {{.window = f.window, .rect = {0, 0, -1, 5}}, "negative"},
                 {{.window = f.window, .rect = {INT32_MAX, 0, 5, 5}}, "beyond"},
                 {{.read_back = small}, "RGBA8 or BGRA8"},
                 {{.read_back = f.backend}, "memory backend"}};
    r3d_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_null(try_backend(f.variant, cases[i].desc, &error));
        assert_int_equal(error.code, R3D_ERROR_ARGUMENT);
        assert_contains(error.message, cases[i].fault);
    }
    assert_null(r3d_gdi_backend(NULL, NULL));
    assert_null(r3d_d2d_backend(NULL, NULL));
    assert_int_equal(r3d_gdi_retarget(f.backend, NULL, NULL), R3D_ERROR_ARGUMENT);
    assert_int_equal(r3d_d2d_retarget(f.backend, NULL, NULL), R3D_ERROR_ARGUMENT);
    assert_draws(&f);

    r3d_backend_destroy(f.backend);
    f.backend =
        make_backend(f.variant, (r3d_gdi_desc){.window = f.window, .rect = {0, 0, 16385, 1}});
    assert_fails(&f, R3D_ERROR_LIMIT, "16384");
    r3d_backend_destroy(small);
    finish(&f);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        EVERY_TEST(the_picture_follows_the_windows_size),
        EVERY_TEST(a_child_window_shows_the_picture),
        EVERY_TEST(an_empty_or_minimised_window_draws_nothing_and_is_no_error),
        EVERY_TEST(a_thousand_frames_with_resizes_leak_nothing),
        EVERY_TEST(a_steady_frame_allocates_nothing),
        D2D_TEST(a_lost_device_is_replaced_within_the_frame),
        D2D_TEST(the_callers_lost_target_is_an_error_until_it_is_replaced),
        D2D_TEST(a_failed_end_draw_is_an_error_with_its_code),
        EVERY_TEST(a_failed_dib_is_an_error_with_its_code),
        EVERY_TEST(each_failed_allocation_is_an_error),
        EVERY_TEST(a_destroyed_window_is_an_error_with_its_code),
        GDI_TEST(a_deleted_dc_is_an_error_with_its_code),
        RASTER_TEST(a_bad_desc_is_refused_with_its_fault),
    };
    char filter[100];
    (void)snprintf(filter, sizeof filter, "*%s*", argc > 1 ? argv[1] : "");
    cmocka_set_test_filter(filter);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
