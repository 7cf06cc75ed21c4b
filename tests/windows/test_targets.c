/* Direct2D targets that count in pixels, record, or hold only small bitmaps. */
#include "player.h"
#include "spy.h"

enum { WIDTH = 120, HEIGHT = 90 };
static const r3d_rect PLACE = {22, 14, 80, 60}, ALL = {0, 0, WIDTH, HEIGHT}, NO_RECT = {0};

/* Wine is slow to make a target, so the tests share one. */
static sheet paper;
static ID2D1RenderTarget *target;
static ID2D1DeviceContext *context; /* the same object */
static struct ID2D1Image *surface;  /* what it draws on when it does not record */
static ULONG references_at_rest;

/* Each of Direct2D's objects holds one on its factory. */
static ULONG count_references(void) {
    ID2D1Factory *factory = NULL;
    ID2D1Resource_GetFactory((ID2D1Resource *)target, &factory);
    return release(factory);
}

static int make_target(void **state) {
    spy_start();
    paper = sheet_filled(WIDTH, HEIGHT, 0);
    target = target_on(paper);
    assert_int_equal(
        IUnknown_QueryInterface((IUnknown *)target, &IID_ID2D1DeviceContext, (void **)&context),
        S_OK);
    ID2D1DeviceContext_GetTarget(context, &surface);
    return 0;
}

static int release_target(void **state) {
    release(surface);
    release(context);
    assert_int_equal(release(target), 0);
    sheet_destroy(paper);
    return 0;
}

static void set_units(FLOAT dpi_x, FLOAT dpi_y, D2D1_UNIT_MODE mode) {
    const float unmoved[6] = {1, 0, 0, 1, 0, 0};
    ID2D1RenderTarget_SetTransform(target, (const D2D1_MATRIX_3X2_F *)unmoved);
    ID2D1RenderTarget_SetDpi(target, dpi_x, dpi_y);
    ID2D1DeviceContext_SetUnitMode(context, mode);
}

static void clear_paper(void) {
    const D2D1_COLOR_F color = {0.75f, 0.5f, 0.25f, 1};
    ID2D1RenderTarget_BeginDraw(target);
    ID2D1RenderTarget_Clear(target, &color);
    assert_int_equal(ID2D1RenderTarget_EndDraw(target, NULL, NULL), S_OK);
}

static void start(void) {
    spy_start();
    ID2D1DeviceContext_SetTarget(context, surface);
    set_units(96, 96, D2D1_UNIT_MODE_DIPS);
    clear_paper();
    references_at_rest = count_references();
}

/* Also asserts that nothing has leaked. */
static void finish(r3d_backend *backend, stage *s) {
    r3d_backend_destroy(backend);
    stage_destroy(s);
    assert_int_equal(count_references(), references_at_rest);
}

static r3d_backend *backend_at(const variant *v, r3d_rect rect) {
    return r3d_d2d_backend(
        &(r3d_d2d_desc){.target = target, .inside_begin_draw = true, .rect = rect, .mode = v->mode},
        NULL);
}

static void draw(stage *s, r3d_backend *backend) {
    ID2D1RenderTarget_BeginDraw(target);
    render(s, backend);
    const HRESULT result = ID2D1RenderTarget_EndDraw(target, NULL, NULL);
    assert_true(result == S_OK || result == E_NOTIMPL); /* Wine's, though it has recorded */
}

static ID2D1CommandList *start_recording(void) {
    ID2D1CommandList *list = NULL;
    assert_int_equal(ID2D1DeviceContext_CreateCommandList(context, &list), S_OK);
    ID2D1DeviceContext_SetTarget(context, (struct ID2D1Image *)list);
    /* Wine loses the rectangles of DrawBitmap when a list's memory moves, so it is grown first. */
    for (int i = 0; i < 600; i++)
        ID2D1RenderTarget_SetTags(target, 0, 0);
    return list;
}

static void play(ID2D1CommandList *list) {
    ID2D1DeviceContext_SetTarget(context, surface);
    clear_paper();
    play_list(list, target);
    release(list);
}

/* The paper is as after drawing at `place` with nothing out of the ordinary. */
static void assert_shows(const variant *v, stage *s, r3d_rect place) {
    const picture actual = picture_filled(WIDTH, HEIGHT, 0);
    memcpy(actual.pixels, paper.picture.pixels, sizeof(uint32_t[HEIGHT][WIDTH]));
    spy.largest_bitmap = 0;
    set_units(96, 96, D2D1_UNIT_MODE_DIPS);
    clear_paper();
    r3d_backend *plain = backend_at(v, place);
    draw(s, plain);
    r3d_backend_destroy(plain);
    /* Direct2D may round a corner differently under another transform. */
    const bool native = v->mode == R3D_WIN32_NATIVE;
    assert_near(wrong_share(actual, paper.picture, 0, native ? 3 : 0), 0, native ? 0.001 : 0);
    free(actual.pixels);
}

/* Its texture suits a brush. */
static stage *stage_with_texture_brush(void) {
    stage *s = stage_soup(2, TEXTURED);
    s->scene.shading = R3D_SHADING_UNLIT;
    s->scene.camera.projection = R3D_ORTHOGRAPHIC;
    return s;
}

static void a_context_that_counts_in_pixels_ignores_its_dpi_and_keeps_its_mode(void **state) {
    start();
    stage *s = stage_soup(5, SMOOTH);
    set_units(144, 192, D2D1_UNIT_MODE_PIXELS);
    r3d_backend *backend = backend_at(*state, PLACE);
    draw(s, backend);
    assert_int_equal(ID2D1DeviceContext_GetUnitMode(context), D2D1_UNIT_MODE_PIXELS);
    assert_int_equal(spy.unsafe_fills, 0);
    assert_shows(*state, s, PLACE);
    finish(backend, s);
}

static void a_command_list_keeps_its_picture_while_later_frames_are_drawn(void **state) {
    enum { FRAMES = 3 };
    start();
    /* The second fills the atlas several times over. */
    stage *stages[FRAMES] = {stage_soup(4, SMOOTH | TRANSLUCENT), stage_soup(6, TEXTURED | HOLES),
                             stage_with_texture_brush()};
    ID2D1CommandList *lists[FRAMES];
    r3d_backend *backend = backend_at(*state, PLACE);
    draw(stages[2], backend);
    for (size_t i = 0; i < FRAMES; i++) {
        lists[i] = start_recording();
        draw(stages[i], backend);
    }
    ID2D1DeviceContext_SetTarget(context, surface);
    draw(stages[0], backend);
    assert_shows(*state, stages[0], PLACE);
    for (size_t i = 0; i < FRAMES; i++) {
        play(lists[i]);
        assert_shows(*state, stages[i], PLACE);
    }
    stage_destroy(stages[1]);
    stage_destroy(stages[2]);
    finish(backend, stages[0]);
}

static void a_command_list_is_in_the_callers_units(void **state) {
    for (int in_pixels = 0; in_pixels < 2; in_pixels++) {
        start();
        stage *s = stage_soup(3, SMOOTH);
        set_units(192, 192, in_pixels ? D2D1_UNIT_MODE_PIXELS : D2D1_UNIT_MODE_DIPS);
        ID2D1CommandList *list = start_recording();
        r3d_backend *backend = backend_at(*state, in_pixels ? PLACE : (r3d_rect){11, 7, 40, 30});
        draw(s, backend);
        play(list);
        assert_shows(*state, s, PLACE);
        finish(backend, s);
    }
}

static void a_command_list_with_no_rectangle_has_the_last_size_or_1024_by_768(void **state) {
    for (int had_size = 0; had_size < 2; had_size++) {
        start();
        stage *s = stage_soup(2, FLAT);
        r3d_backend *backend = had_size ? backend_at(*state, NO_RECT) : NULL;
        ID2D1CommandList *list = start_recording();
        if (!had_size) {
            backend = backend_at(*state, NO_RECT);
            /* Into the corner that the paper shows. */
            r3d_orbit_zoom(&s->scene.camera, 1024, 768, 0, 0, 0.12);
        }
        draw(s, backend);
        play(list);
        assert_shows(*state, s, had_size ? ALL : (r3d_rect){0, 0, 1024, 768});
        finish(backend, s);
    }
}

static void a_picture_larger_than_any_bitmap_is_whole(void **state) {
    static const unsigned looks[] = {SMOOTH | TRANSLUCENT, TEXTURED | HOLES | TRANSLUCENT};
    for (size_t i = 0; i < 2 * COUNT(looks); i++) {
        start();
        stage *s = stage_soup(3, looks[i / 2]);
        s->scene.background_transparency = 0.5f; /* what is painted twice then shows */
        spy.largest_bitmap = 37;
        ID2D1CommandList *list = i % 2 ? start_recording() : NULL;
        r3d_backend *backend = backend_at(*state, PLACE);
        draw(s, backend);
        if (list)
            play(list);
        assert_shows(*state, s, PLACE);
        finish(backend, s);
    }
}

static void a_texture_larger_than_any_bitmap_is_drawn_from_patches(void **state) {
    for (int fits = 0; fits < 2; fits++) {
        start();
        stage *s = stage_with_texture_brush();
        r3d_orbit_zoom(&s->scene.camera, WIDTH, HEIGHT, 60, 45, 3); /* for the largest mip level */
        spy.largest_bitmap = 31 + fits;
        r3d_backend *backend = backend_at(*state, ALL);
        draw(s, backend);
        assert_int_equal(spy.bitmaps > 1, fits);
        assert_shows(*state, s, ALL);
        finish(backend, s);
    }
}

static void a_window_larger_than_any_bitmap_shows_the_picture(void **state) {
    stage *s = stage_soup(3, SMOOTH);
    const int widths[] = {WIDTH, 60, WIDTH}, height = 50;
    HWND window = open_window(WIDTH, height);
    const bool native = *state == &variants[D2D_NATIVE];
    spy_start();
    spy.largest_bitmap = 64;
    r3d_backend *backend = make_backend(*state, (r3d_gdi_desc){.window = window});
    for (size_t i = 0; i < COUNT(widths); i++) {
        resize_window(window, widths[i], height);
        r3d_orbit_rotate(&s->scene.camera, 0.5, 0);
        const picture expected =
            picture_of(s, &variants[native ? GDI_NATIVE : GDI_RASTER], widths[i], height);
        render(s, backend);
        const int factories = spy.factories;
        render(s, backend);
        assert_int_equal(spy.factories, factories);
        assert_window_shows(window, expected, native, native ? 8 : 0, native ? 0.005 : 0);
        free(expected.pixels);
    }
    r3d_backend_destroy(backend);
    assert_int_equal(spy_com_references(), 0);
    DestroyWindow(window);
    stage_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        D2D_TEST(a_context_that_counts_in_pixels_ignores_its_dpi_and_keeps_its_mode),
        D2D_TEST(a_command_list_keeps_its_picture_while_later_frames_are_drawn),
        D2D_TEST(a_command_list_is_in_the_callers_units),
        D2D_TEST(a_command_list_with_no_rectangle_has_the_last_size_or_1024_by_768),
        D2D_TEST(a_picture_larger_than_any_bitmap_is_whole),
        TEST_WITH(a_texture_larger_than_any_bitmap_is_drawn_from_patches, D2D_NATIVE),
        D2D_TEST(a_window_larger_than_any_bitmap_shows_the_picture),
    };
    return cmocka_run_group_tests(tests, make_target, release_target);
}
