#include "r3d/gdi.h"

#include "paint.h"

typedef struct gdi {
    r3d_win32_canvas canvas;
    HDC dc; /* the caller's */
    r3d_gdi_room room;
} gdi;

static r3d_rect whole_dc(HDC dc) {
    BITMAP bitmap;
    if (GetObjectType(dc) == OBJ_MEMDC &&
        GetObjectW(GetCurrentObject(dc, OBJ_BITMAP), sizeof bitmap, &bitmap))
        return (r3d_rect){0, 0, bitmap.bmWidth, bitmap.bmHeight};
    RECT client;
    HWND window = WindowFromDC(dc);
    if (window && GetClientRect(window, &client))
        return (r3d_rect){0, 0, client.right, client.bottom};
    return (r3d_rect){0, 0, GetDeviceCaps(dc, HORZRES), GetDeviceCaps(dc, VERTRES)};
}

static r3d_status measure_dc(HDC dc, r3d_rect rect, r3d_rect *pixels, r3d_error *error) {
    const LONG right = rect.x + rect.width, bottom = rect.y + rect.height;
    POINT points[4] = {{rect.x, rect.y}, {right, rect.y}, {right, bottom}, {rect.x, bottom}};
    SetLastError(ERROR_INVALID_HANDLE); /* GDI does not always give a reason */
    if (!LPtoDP(dc, points, 4))
        return r3d_win32_error(error, "the DC does not exist");
    /* Right to left, GDI mirrors pixels and not the lines between them. */
    const LONG shift = r3d_is_mirrored(dc);
    double corners[8];
    for (int i = 0; i < 4; i++) {
        corners[2 * i] = points[i].x + shift;
        corners[2 * i + 1] = points[i].y;
    }
    *pixels = r3d_rect_is_default(rect) ? whole_dc(dc) : r3d_rect_around(corners);
    return R3D_OK;
}

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    gdi *self = user;
    r3d_win32_canvas *canvas = &self->canvas;
    r3d_rect pixels = {0};
    r3d_status status = self->dc ? measure_dc(self->dc, canvas->desc.rect, &pixels, error) : R3D_OK;
    if (status == R3D_OK)
        status = r3d_win32_begin(canvas, frame, pixels, error);
    if (status != R3D_OK || r3d_win32_is_empty(canvas))
        return status;
    status = r3d_dib_resize(&canvas->dib, canvas->width, canvas->height, error);
    if (status != R3D_OK)
        return status;
    if (canvas->desc.mode == R3D_WIN32_RASTER)
        return r3d_win32_begin_raster(canvas, canvas->dib.pixels, canvas->desc.samples, target,
                                      error);

    *target = (r3d_target){
        .width = canvas->width, .height = canvas->height, .can = R3D_GDI_CAN, .samples = 1};
    return R3D_OK;
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    gdi *self = user;
    r3d_win32_canvas *canvas = &self->canvas;
    r3d_status status = r3d_win32_end(canvas, complete, error);
    if (!complete || r3d_win32_is_empty(canvas))
        return status;
    if (!canvas->is_raster)
        status = r3d_gdi_paint(canvas, &self->room, error);
    if (status != R3D_OK)
        return status;
    if (!self->dc)
        return r3d_win32_show(canvas, error);
    const r3d_rect *rect = &canvas->desc.rect;
    return r3d_dib_show(&canvas->dib, self->dc, canvas->at,
                        r3d_rect_is_default(*rect) ? NULL : rect, !r3d_win32_is_opaque(canvas),
                        error);
}

static void destroy(void *user) {
    gdi *self = user;
    r3d_arena_finish(&self->room.steps);
    r3d_rasterizer_finish(&self->room.rasterizer);
    r3d_win32_destroy(&self->canvas);
}

r3d_status r3d_gdi_retarget(r3d_backend *backend, const r3d_gdi_desc *desc, r3d_error *error) {
    if (!backend || backend->begin != begin)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the backend is not a GDI backend");
    const r3d_gdi_desc d = desc ? *desc : (r3d_gdi_desc){0};
    const r3d_win32_desc common = {d.window, d.dc != NULL, d.read_back, d.rect, d.mode, d.samples};
    r3d_rect pixels;
    r3d_status status = r3d_win32_check(&common, "dc", error);
    if (status == R3D_OK && d.dc)
        status = measure_dc(d.dc, d.rect, &pixels, error);
    if (status != R3D_OK)
        return status;
    gdi *self = backend->user;
    self->canvas.desc = common;
    self->dc = d.dc;
    return R3D_OK;
}

r3d_backend *r3d_gdi_backend(const r3d_gdi_desc *desc, r3d_error *error) {
    const r3d_backend calls = {begin, r3d_win32_draw, end, destroy, NULL};
    gdi *self =
        r3d_win32_create(sizeof *self, &calls, desc ? desc->allocator : (r3d_allocator){0}, error);
    if (!self)
        return NULL;
    self->room.steps.heap = self->room.rasterizer.bins.heap = &self->canvas.heap;
    if (r3d_gdi_retarget(&self->canvas.backend, desc, error) == R3D_OK)
        return &self->canvas.backend;
    destroy(self);
    return NULL;
}
