/* Drawing on what is the caller's: a DC, a render target or a window. */
#include "harness.h"
#include "spy.h"

enum { WIDTH = 120, HEIGHT = 90 };
#define PAPER 0xFFC08040u
static const D2D1_COLOR_F paper_color = {0xC0 / 255.0f, 0x80 / 255.0f, 0x40 / 255.0f, 1};
static const r3d_rect PLACE = {22, 14, 80, 60}, ALL = {0, 0, WIDTH, HEIGHT};

static bool holds(r3d_rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* The paper shows the scene at `place`, within `clip`, and is untouched elsewhere. */
static void assert_shows(picture actual, stage *s, const variant *v, r3d_rect place,
                         r3d_rect clip) {
    const picture scene = picture_of(s, v, place.width, place.height);
    const picture expected = picture_filled(WIDTH, HEIGHT, PAPER);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        if (!holds(place, x, y) || !holds(clip, x, y)) {
            assert_int_equal(actual.pixels[i], PAPER);
            continue;
        }
        const uint32_t color = scene.pixels[(y - place.y) * place.width + x - place.x];
        expected.pixels[i] = color;
        for (int shift = 0; shift < 32; shift += 8)
            expected.pixels[i] += ((PAPER >> shift & 255) * (255 - (color >> 24)) / 255) << shift;
    }
    /* Direct2D may round a corner differently once it is moved. */
    assert_near(wrong_share(actual, expected, 0, 3), 0, v->d2d ? 0.001 : 0);
    free(scene.pixels);
    free(expected.pixels);
}

/* ---- GDI ---- */

typedef struct dc_state {
    HGDIOBJ pen, brush, bitmap;
    int map_mode, graphics_mode, stretch_mode, mix_mode, depth;
    DWORD layout;
    COLORREF brush_color;
    POINT window_origin, viewport_origin;
    SIZE window_extent, viewport_extent;
    XFORM transform;
    RECT clip;
} dc_state;

static void read_state(HDC dc, dc_state *state) {
    memset(state, 0, sizeof *state);
    state->pen = GetCurrentObject(dc, OBJ_PEN);
    state->brush = GetCurrentObject(dc, OBJ_BRUSH);
    state->bitmap = GetCurrentObject(dc, OBJ_BITMAP);
    state->map_mode = GetMapMode(dc);
    state->graphics_mode = GetGraphicsMode(dc);
    state->stretch_mode = GetStretchBltMode(dc);
    state->mix_mode = GetROP2(dc);
    state->layout = GetLayout(dc);
    state->brush_color = GetDCBrushColor(dc);
    GetWindowOrgEx(dc, &state->window_origin);
    GetViewportOrgEx(dc, &state->viewport_origin);
    GetWindowExtEx(dc, &state->window_extent);
    GetViewportExtEx(dc, &state->viewport_extent);
    GetWorldTransform(dc, &state->transform);
    GetClipBox(dc, &state->clip);
    state->depth = SaveDC(dc);
    RestoreDC(dc, -1);
}

static void draw_on_dc(sheet paper, const variant *v, r3d_rect rect, r3d_rect place,
                       r3d_rect clip) {
    stage *s = stage_soup(5, SMOOTH | TRANSLUCENT);
    r3d_backend *backend = make_backend(v, (r3d_gdi_desc){.dc = paper.dc, .rect = rect});
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < WIDTH * HEIGHT; j++)
            paper.picture.pixels[j] = PAPER;
        s->scene.background_transparency = (float)i / 2;
        dc_state before, after;
        read_state(paper.dc, &before);
        render(s, backend);
        read_state(paper.dc, &after);
        assert_memory_equal(&after, &before, sizeof before);
        assert_shows(paper.picture, s, v, place, clip);
    }
    r3d_backend_destroy(backend);
    stage_destroy(s);
    sheet_destroy(paper);
}

static void no_rectangle_means_the_whole_bitmap(void **state) {
    draw_on_dc(sheet_filled(WIDTH, HEIGHT, 0), *state, (r3d_rect){0}, ALL, ALL);
}

static void a_rectangle_may_reach_beyond_the_bitmap(void **state) {
    const r3d_rect partly = {-30, 50, 80, 60}, wholly = {500, 0, 80, 60};
    draw_on_dc(sheet_filled(WIDTH, HEIGHT, 0), *state, partly, partly, ALL);
    draw_on_dc(sheet_filled(WIDTH, HEIGHT, 0), *state, wholly, wholly, ALL);
}

static void a_dc_keeps_its_objects_modes_clip_and_transform(void **state) {
    const sheet paper = sheet_filled(WIDTH, HEIGHT, 0);
    SelectObject(paper.dc, GetStockObject(WHITE_PEN));
    SelectObject(paper.dc, GetStockObject(GRAY_BRUSH));
    SetROP2(paper.dc, R2_XORPEN);
    SetStretchBltMode(paper.dc, HALFTONE);
    IntersectClipRect(paper.dc, 0, 0, 70, HEIGHT);
    /* Twice the size with y upwards, and moved both ways that GDI has. */
    SetMapMode(paper.dc, MM_ANISOTROPIC);
    SetWindowExtEx(paper.dc, 1, 1, NULL);
    SetViewportExtEx(paper.dc, 2, -2, NULL);
    SetViewportOrgEx(paper.dc, 10, 80, NULL);
    SetGraphicsMode(paper.dc, GM_ADVANCED);
    SetWorldTransform(paper.dc, &(XFORM){1, 0, 0, 1, 5, 1});
    draw_on_dc(paper, *state, (r3d_rect){1, 2, 40, 30}, PLACE, (r3d_rect){0, 0, 70, HEIGHT});
}

static void a_right_to_left_dc_does_not_mirror_the_picture(void **state) {
    const sheet paper = sheet_filled(WIDTH, HEIGHT, 0);
    SetLayout(paper.dc, LAYOUT_RTL);
    draw_on_dc(paper, *state, (r3d_rect){WIDTH - 22 - 80, 14, 80, 60}, PLACE, ALL);
}

/* A printer's DC is one that records, and cannot be read from. */
static void a_recording_dc_plays_the_picture_back(void **state) {
    stage *s = stage_soup(5, SMOOTH);
    for (int transparency = 0; transparency < 2; transparency++) {
        s->scene.background_transparency = (float)transparency;
        HDC recorder = CreateEnhMetaFileA(NULL, NULL, NULL, NULL);
        r3d_backend *backend = make_backend(*state, (r3d_gdi_desc){.dc = recorder, .rect = PLACE});
        render(s, backend);
        HENHMETAFILE record = CloseEnhMetaFile(recorder);
        const sheet paper = sheet_filled(WIDTH, HEIGHT, PAPER);
        ENHMETAHEADER header;
        GetEnhMetaFileHeader(record, sizeof header, &header);
        const RECTL b = header.rclBounds;
        assert_true(PlayEnhMetaFile(paper.dc, record, &(RECT){b.left, b.top, b.right, b.bottom}));
        GdiFlush();
        assert_shows(paper.picture, s, *state, PLACE, ALL);
        sheet_destroy(paper);
        DeleteEnhMetaFile(record);
        r3d_backend_destroy(backend);
    }
    stage_destroy(s);
}

static void a_frame_reaches_the_dc_in_one_call(void **state) {
    stage *s = stage_soup(5, FLAT);
    const sheet first = sheet_filled(WIDTH, HEIGHT, PAPER),
                next = sheet_filled(WIDTH, HEIGHT, PAPER);
    const variant *v = *state;
    r3d_backend *backend = make_backend(v, (r3d_gdi_desc){.dc = first.dc});
    const r3d_gdi_desc desc = {.dc = next.dc, .rect = PLACE, .mode = v->mode};
    assert_int_equal(r3d_gdi_retarget(backend, &desc, NULL), R3D_OK);
    spy_start();
    render(s, backend);
    assert_int_equal(spy.transfers, 1);
    assert_shows(next.picture, s, v, PLACE, ALL);
    assert_shows(first.picture, s, v, PLACE, (r3d_rect){0});
    r3d_backend_destroy(backend);
    sheet_destroy(first);
    sheet_destroy(next);
    stage_destroy(s);
}

/* ---- Direct2D ---- */

static void a_target_keeps_its_clip_transform_dpi_and_anti_aliasing(void **state) {
    const variant *v = *state;
    stage *s = stage_soup(5, SMOOTH | TRANSLUCENT);
    const sheet paper = sheet_filled(WIDTH, HEIGHT, 0);
    ID2D1RenderTarget *target = target_on(paper);
    const r3d_d2d_desc desc = {
        .target = target, .inside_begin_draw = true, .rect = {1, 2, 40, 30}, .mode = v->mode};
    r3d_backend *backend = r3d_d2d_backend(&desc, NULL);
    const float unmoved[6] = {1, 0, 0, 1, 0, 0}, moved[6] = {1, 0, 0, 1, 10, 5};
    ID2D1RenderTarget_SetDpi(target, 192, 192);
    for (int i = 0; i < 3; i++) {
        s->scene.background_transparency = (float)i / 2;
        spy_start();
        ID2D1RenderTarget_BeginDraw(target);
        ID2D1RenderTarget_Clear(target, &paper_color);
        const D2D1_RECT_F clip = {0, 0, 35, 100};
        ID2D1RenderTarget_SetTransform(target, (const D2D1_MATRIX_3X2_F *)unmoved);
        ID2D1RenderTarget_PushAxisAlignedClip(target, &clip, D2D1_ANTIALIAS_MODE_ALIASED);
        ID2D1RenderTarget_SetTransform(target, (const D2D1_MATRIX_3X2_F *)moved);
        render(s, backend);
        ID2D1RenderTarget_PopAxisAlignedClip(target);
        assert_int_equal(ID2D1RenderTarget_EndDraw(target, NULL, NULL), S_OK);

        D2D1_MATRIX_3X2_F transform;
        FLOAT dpi_x, dpi_y;
        ID2D1RenderTarget_GetTransform(target, &transform);
        ID2D1RenderTarget_GetDpi(target, &dpi_x, &dpi_y);
        assert_memory_equal(&transform, moved, sizeof moved);
        assert_true(dpi_x == 192 && dpi_y == 192);
        assert_int_equal(ID2D1RenderTarget_GetAntialiasMode(target),
                         D2D1_ANTIALIAS_MODE_PER_PRIMITIVE);
        assert_int_equal(spy.unsafe_fills, 0);
        assert_int_equal(spy.end_draws, 1);
        assert_shows(paper.picture, s, v, PLACE, (r3d_rect){0, 0, 70, HEIGHT});
    }
    r3d_backend_destroy(backend);
    assert_int_equal(release(target), 0);
    sheet_destroy(paper);
    stage_destroy(s);
}

static void a_whole_target_is_filled_at_any_dpi(void **state) {
    const variant *v = *state;
    stage *s = stage_soup(5, TEXTURED);
    const sheet paper = sheet_filled(WIDTH, HEIGHT, 0);
    ID2D1RenderTarget *target = target_on(paper);
    r3d_backend *backend =
        r3d_d2d_backend(&(r3d_d2d_desc){.target = target, .mode = v->mode}, NULL);
    for (int dpi = 72; dpi <= 168; dpi += 48) {
        ID2D1RenderTarget_SetDpi(target, dpi, dpi);
        r3d_orbit_rotate(&s->scene.camera, 1, 0);
        render(s, backend);
        assert_shows(paper.picture, s, v, ALL, ALL);
    }
    r3d_backend_destroy(backend);
    assert_int_equal(release(target), 0);
    sheet_destroy(paper);
    stage_destroy(s);
}

/* ---- Windows ---- */

static void a_window_keeps_what_is_around_and_behind_the_picture(void **state) {
    stage *s = stage_soup(5, SMOOTH | TRANSLUCENT);
    HWND window = open_window(WIDTH, HEIGHT);
    const sheet paper = sheet_filled(WIDTH, HEIGHT, PAPER);
    for (int i = 0; i < 3; i++) {
        HDC dc = GetDC(window);
        BitBlt(dc, 0, 0, WIDTH, HEIGHT, paper.dc, 0, 0, SRCCOPY);
        ReleaseDC(window, dc);
        s->scene.background_transparency = i > 0;
        const r3d_gdi_desc desc = {.window = window, .rect = i < 2 ? PLACE : (r3d_rect){0}};
        r3d_backend *backend = make_backend(*state, desc);
        render(s, backend);
        const picture shown = picture_of_window(window);
        assert_shows(shown, s, *state, i < 2 ? PLACE : ALL, ALL);
        free(shown.pixels);
        r3d_backend_destroy(backend);
    }
    sheet_destroy(paper);
    DestroyWindow(window);
    stage_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GDI_TEST(no_rectangle_means_the_whole_bitmap),
        GDI_TEST(a_rectangle_may_reach_beyond_the_bitmap),
        GDI_TEST(a_dc_keeps_its_objects_modes_clip_and_transform),
        GDI_TEST(a_right_to_left_dc_does_not_mirror_the_picture),
        GDI_TEST(a_recording_dc_plays_the_picture_back),
        GDI_TEST(a_frame_reaches_the_dc_in_one_call),
        D2D_TEST(a_target_keeps_its_clip_transform_dpi_and_anti_aliasing),
        D2D_TEST(a_whole_target_is_filled_at_any_dpi),
        EVERY_TEST(a_window_keeps_what_is_around_and_behind_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
