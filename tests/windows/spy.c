#include "harness.h"
#include "spy.h"
#include "watch.h"

#include <d2d1_1.h>

spy_log spy;

static void *created(void *handle) {
    spy.gdi_created += handle != NULL;
    spy.gdi_alive += handle != NULL;
    return handle;
}

static int deleted(int success) {
    spy.gdi_alive -= success != 0;
    return success;
}

WATCH(HBITMAP, CreateDIBSection,
      (HDC dc, const BITMAPINFO *info, UINT usage, void **bits, HANDLE section, DWORD offset)) {
    SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return spy.fail_dib
               ? NULL
               : created(__real___imp_CreateDIBSection(dc, info, usage, bits, section, offset));
}
WATCH(HPEN, ExtCreatePen,
      (DWORD style, DWORD width, const LOGBRUSH *brush, DWORD count, const DWORD *dashes)) {
    return created(__real___imp_ExtCreatePen(style, width, brush, count, dashes));
}
WATCH(HDC, CreateCompatibleDC, (HDC dc)) { return created(__real___imp_CreateCompatibleDC(dc)); }
WATCH(HDC, GetDC, (HWND window)) { return created(__real___imp_GetDC(window)); }
WATCH(BOOL, DeleteObject, (HGDIOBJ object)) { return deleted(__real___imp_DeleteObject(object)); }
WATCH(BOOL, DeleteDC, (HDC dc)) { return deleted(__real___imp_DeleteDC(dc)); }
WATCH(int, ReleaseDC, (HWND window, HDC dc)) { return deleted(__real___imp_ReleaseDC(window, dc)); }
WATCH(BOOL, Polygon, (HDC dc, const POINT *points, int count)) {
    spy.polygons++;
    return __real___imp_Polygon(dc, points, count);
}
WATCH(BOOL, Polyline, (HDC dc, const POINT *points, int count)) {
    spy.polylines++;
    return __real___imp_Polyline(dc, points, count);
}
WATCH(BOOL, GdiGradientFill,
      (HDC dc, TRIVERTEX *vertices, ULONG count, void *mesh, ULONG triangles, ULONG mode)) {
    spy.gradients++;
    return __real___imp_GdiGradientFill(dc, vertices, count, mesh, triangles, mode);
}
WATCH(int, StretchDIBits,
      (HDC dc, int x, int y, int w, int h, int from_x, int from_y, int from_w, int from_h,
       const void *bits, const BITMAPINFO *info, UINT usage, DWORD op)) {
    spy.transfers++;
    return __real___imp_StretchDIBits(dc, x, y, w, h, from_x, from_y, from_w, from_h, bits, info,
                                      usage, op);
}

/* ---- Files ---- */

WATCH(BOOL, WriteFile,
      (HANDLE file, const void *bytes, DWORD size, DWORD *written, OVERLAPPED *place)) {
    const BOOL result = __real___imp_WriteFile(file, bytes, size, written, place);
    if (spy.exit_after_write)
        ExitProcess(spy.exit_after_write);
    return result;
}
WATCH(BOOL, MoveFileExW, (const wchar_t *from, const wchar_t *to, DWORD flags)) {
    SetLastError(ERROR_SHARING_VIOLATION);
    return spy.failing_moves-- > 0 ? FALSE : __real___imp_MoveFileExW(from, to, flags);
}
WATCH(BOOL, ReplaceFileW,
      (const wchar_t *old, const wchar_t *replacement, const wchar_t *backup, DWORD flags,
       void *exclude, void *reserved)) {
    if (!spy.replace_error)
        return __real___imp_ReplaceFileW(old, replacement, backup, flags, exclude, reserved);
    if (spy.replace_error == ERROR_UNABLE_TO_MOVE_REPLACEMENT && !backup)
        assert_true(DeleteFileW(old));
    if (spy.replace_error == ERROR_UNABLE_TO_MOVE_REPLACEMENT_2)
        assert_true(MoveFileW(old, backup ? backup : L"some other name"));
    SetLastError(spy.replace_error);
    return FALSE;
}

/* ---- Direct2D ---- */

enum { MOST_FACTORIES = 256 };
static IUnknown *factories[MOST_FACTORIES];

static void release_factories(void) {
    while (spy.factories > 0)
        release(factories[--spy.factories]);
}

HRESULT WINAPI __real_D2D1CreateFactory(D2D1_FACTORY_TYPE, REFIID, const D2D1_FACTORY_OPTIONS *,
                                        void **);
HRESULT WINAPI __wrap_D2D1CreateFactory(D2D1_FACTORY_TYPE type, REFIID id,
                                        const D2D1_FACTORY_OPTIONS *options, void **factory) {
    const HRESULT result = __real_D2D1CreateFactory(type, id, options, factory);
    assert_true(SUCCEEDED(result) && spy.factories < MOST_FACTORIES);
    /* In Wine a factory keeps a device and its thread, and an exit with those alive may crash. */
    static bool releases_at_exit;
    releases_at_exit = releases_at_exit || atexit(release_factories) == 0;
    factories[spy.factories] = *factory;
    IUnknown_AddRef(factories[spy.factories]);
    spy.factories++;
    return result;
}

int spy_com_references(void) {
    int references = 0;
    for (int i = 0; i < spy.factories; i++) {
        IUnknown_AddRef(factories[i]);
        references += (int)release(factories[i]) - 1;
    }
    return references;
}

/* Of DC targets and of HWND targets. */
static const ID2D1RenderTargetVtbl *patched[2];
static ID2D1RenderTargetVtbl originals[2];

static const ID2D1RenderTargetVtbl *real(ID2D1RenderTarget *target) {
    return &originals[target->lpVtbl == patched[1]];
}

static UINT32 WINAPI largest_bitmap(ID2D1RenderTarget *target) {
    return spy.largest_bitmap ? spy.largest_bitmap : real(target)->GetMaximumBitmapSize(target);
}

static bool is_too_large(D2D1_SIZE_U size) {
    return spy.largest_bitmap && max(size.width, size.height) > spy.largest_bitmap;
}

static bool is_too_large_a_window(ID2D1RenderTarget *target) {
    RECT client = {0};
    if (target->lpVtbl == patched[1])
        GetClientRect(ID2D1HwndRenderTarget_GetHwnd((ID2D1HwndRenderTarget *)target), &client);
    return is_too_large((D2D1_SIZE_U){client.right, client.bottom});
}

static bool counts_in_pixels(ID2D1RenderTarget *target) {
    ID2D1DeviceContext *context = NULL;
    assert_int_equal(
        IUnknown_QueryInterface((IUnknown *)target, &IID_ID2D1DeviceContext, (void **)&context),
        S_OK);
    const D2D1_UNIT_MODE mode = ID2D1DeviceContext_GetUnitMode(context);
    release(context);
    return mode == D2D1_UNIT_MODE_PIXELS;
}

static HRESULT WINAPI end_draw(ID2D1RenderTarget *target, D2D1_TAG *a, D2D1_TAG *b) {
    spy.end_draws++;
    assert_false(is_too_large_a_window(target));
    if (!spy.failing_end_draws)
        return real(target)->EndDraw(target, a, b);
    spy.failing_end_draws--;
    real(target)->Clear(target, &(D2D1_COLOR_F){1, 0, 1, 1});
    real(target)->EndDraw(target, a, b);
    return spy.end_draw_result;
}

static void WINAPI fill_geometry(ID2D1RenderTarget *target, ID2D1Geometry *geometry,
                                 ID2D1Brush *brush, ID2D1Brush *opacity) {
    FLOAT dpi_x, dpi_y;
    real(target)->GetDpi(target, &dpi_x, &dpi_y);
    spy.geometry_fills++;
    spy.unsafe_fills += dpi_x != 96 || dpi_y != 96 || counts_in_pixels(target) ||
                        real(target)->GetAntialiasMode(target) != D2D1_ANTIALIAS_MODE_ALIASED;
    real(target)->FillGeometry(target, geometry, brush, opacity);
}

static void WINAPI draw_bitmap(ID2D1RenderTarget *target, ID2D1Bitmap *bitmap,
                               const D2D1_RECT_F *to, FLOAT opacity,
                               D2D1_BITMAP_INTERPOLATION_MODE mode, const D2D1_RECT_F *from) {
    spy.bitmap_draws++;
    real(target)->DrawBitmap(target, bitmap, to, opacity, mode, from);
}

static HRESULT WINAPI create_bitmap(ID2D1RenderTarget *target, D2D1_SIZE_U size, const void *bits,
                                    UINT32 pitch, const D2D1_BITMAP_PROPERTIES *properties,
                                    ID2D1Bitmap **bitmap) {
    spy.bitmaps++;
    if (is_too_large(size))
        return D2DERR_MAX_TEXTURE_SIZE_EXCEEDED;
    return real(target)->CreateBitmap(target, size, bits, pitch, properties, bitmap);
}

static HRESULT WINAPI create_solid_brush(ID2D1RenderTarget *target, const D2D1_COLOR_F *color,
                                         const D2D1_BRUSH_PROPERTIES *properties,
                                         ID2D1SolidColorBrush **brush) {
    spy.brushes++;
    return real(target)->CreateSolidColorBrush(target, color, properties, brush);
}

static HRESULT WINAPI create_bitmap_brush(ID2D1RenderTarget *target, ID2D1Bitmap *bitmap,
                                          const D2D1_BITMAP_BRUSH_PROPERTIES *modes,
                                          const D2D1_BRUSH_PROPERTIES *properties,
                                          ID2D1BitmapBrush **brush) {
    spy.brushes++;
    return real(target)->CreateBitmapBrush(target, bitmap, modes, properties, brush);
}

static void patch(int which, ID2D1RenderTarget *target) {
    ID2D1RenderTargetVtbl *calls = (ID2D1RenderTargetVtbl *)target->lpVtbl;
    DWORD protection;
    patched[which] = calls;
    originals[which] = *calls;
    assert_true(VirtualProtect(calls, sizeof *calls, PAGE_EXECUTE_READWRITE, &protection));
    calls->EndDraw = end_draw;
    calls->GetMaximumBitmapSize = largest_bitmap;
    calls->FillGeometry = fill_geometry;
    calls->DrawBitmap = draw_bitmap;
    calls->CreateBitmap = create_bitmap;
    calls->CreateSolidColorBrush = create_solid_brush;
    calls->CreateBitmapBrush = create_bitmap_brush;
    release(target);
}

static void patch_both_kinds_of_target(void) {
    const sheet paper = sheet_filled(1, 1, 0);
    patch(0, target_on(paper));
    sheet_destroy(paper);
    const D2D1_RENDER_TARGET_PROPERTIES properties = {0};
    const D2D1_HWND_RENDER_TARGET_PROPERTIES place = {.hwnd = open_window(8, 8),
                                                      .pixelSize = {8, 8}};
    ID2D1HwndRenderTarget *target = NULL;
    assert_int_equal(ID2D1Factory_CreateHwndRenderTarget((ID2D1Factory *)factories[0], &properties,
                                                         &place, &target),
                     S_OK);
    patch(1, (ID2D1RenderTarget *)target);
    DestroyWindow(place.hwnd);
}

void spy_start(void) {
    if (!patched[0])
        patch_both_kinds_of_target();
    release_factories();
    spy = (spy_log){0};
}
