#include "r3d/d2d.h"

#include "paint.h"

typedef struct d2d {
    r3d_win32_canvas canvas;
    r3d_render_target *host; /* the caller's render target */
    D2D1_SIZE_U host_size;   /* when it last had one */
    bool inside_begin_draw;
    HWND own_window;         /* of the backend's own target; NULL if that draws in the DIB */
    uint32_t largest_window; /* pixels a side of an HWND target; 0 until one has been made */
    r3d_d2d_painter painter;
} d2d;

static const HRESULT DEVICE_LOST = (HRESULT)D2DERR_RECREATE_TARGET;
static const HRESULT TOO_LARGE = (HRESULT)D2DERR_MAX_TEXTURE_SIZE_EXCEEDED;
static const D2D1_SIZE_U DEFAULT_LIST_SIZE = {1024, 768};
static const IID FACTORY_ID = {
    0x06152247, 0x6f50, 0x465a, {0x92, 0x45, 0x11, 0x8b, 0xfd, 0x3b, 0x60, 0x07}};

/* A command list has no size, so the last one that the host had stands in. */
static D2D1_SIZE_U size_of_host(d2d *self) {
    D2D1_SIZE_U size;
    self->host->calls->GetPixelSize(self->host, &size);
    if (r3d_d2d_get_state(self->host).is_recording)
        return self->host_size;
    if (size.width && size.height)
        self->host_size = size;
    return size;
}

static r3d_rect measure_host(d2d *self) {
    const r3d_rect rect = self->canvas.desc.rect;
    const D2D1_SIZE_U size = size_of_host(self);
    if (r3d_rect_is_default(rect))
        return (r3d_rect){0, 0, (int32_t)size.width, (int32_t)size.height};
    const r3d_d2d_state state = r3d_d2d_get_state(self->host);
    const r3d_affine m = state.transform;
    const D2D1_POINT_2F dpi = r3d_d2d_effective_dpi(&state);
    double corners[8];
    for (int i = 0; i < 4; i++) {
        const double x = rect.x + i % 2 * rect.width, y = rect.y + (i >> 1) * rect.height;
        corners[2 * i] = (x * m.x.x + y * m.y.x + m.origin.x) * dpi.x / 96;
        corners[2 * i + 1] = (x * m.x.y + y * m.y.y + m.origin.y) * dpi.y / 96;
    }
    return r3d_rect_around(corners);
}

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    d2d *self = user;
    r3d_win32_canvas *canvas = &self->canvas;
    const r3d_rect pixels = self->host ? measure_host(self) : (r3d_rect){0};
    const r3d_status status = r3d_win32_begin(canvas, frame, pixels, error);
    if (status != R3D_OK || r3d_win32_is_empty(canvas))
        return status;
    if (canvas->desc.mode == R3D_WIN32_RASTER)
        return r3d_win32_begin_raster(canvas, NULL, canvas->desc.samples, target, error);
    *target = (r3d_target){.width = canvas->width, .height = canvas->height, .can = R3D_D2D_CAN};
    return R3D_OK;
}

static r3d_status draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    r3d_win32_canvas *canvas = user;
    /* No brush takes paint away, so the memory backend paints a list that erases. */
    for (uint32_t i = 0; !canvas->is_raster && i < list->batch_count; i++) {
        r3d_target unused = {0};
        if (list->batches[i].paint->erases &&
            r3d_win32_begin_raster(canvas, NULL, 1, &unused, error) != R3D_OK)
            return error->code;
    }
    return r3d_win32_draw(canvas, list, error);
}

/* ---- Targets ---- */

static bool fits_window_target(const d2d *self) {
    return !self->largest_window ||
           max(self->canvas.width, self->canvas.height) <= self->largest_window;
}

/* An HWND target replaces the whole client area, and Wine shows none in a child window. Any other
 * picture goes by way of the DIB. */
static HWND window_to_own(const d2d *self) {
    const r3d_win32_canvas *canvas = &self->canvas;
    HWND window = canvas->desc.window;
    const bool whole = r3d_rect_is_default(canvas->desc.rect) && r3d_win32_is_opaque(canvas);
    return window && whole && fits_window_target(self) &&
                   !(GetWindowLongW(window, GWL_STYLE) & WS_CHILD)
               ? window
               : NULL;
}

static bool create_own_target(r3d_d2d_painter *p, HWND window, D2D1_SIZE_U size) {
    void *made = NULL;
    if (!r3d_d2d_check(
            p, D2D1CreateFactory(D2D1_FACTORY_TYPE_SINGLE_THREADED, &FACTORY_ID, NULL, &made),
            "D2D1CreateFactory"))
        return false;
    r3d_factory *factory = p->factory = made;
    const D2D1_RENDER_TARGET_PROPERTIES properties = {
        /* A graphics card gains nothing where each frame is read back. */
        .type = window ? D2D1_RENDER_TARGET_TYPE_DEFAULT : D2D1_RENDER_TARGET_TYPE_SOFTWARE,
        .pixelFormat = {DXGI_FORMAT_B8G8R8A8_UNORM,
                        window ? D2D1_ALPHA_MODE_IGNORE : D2D1_ALPHA_MODE_PREMULTIPLIED},
        .dpiX = 96,
        .dpiY = 96};
    /* Only a target can tell how large it may be, so it starts at a size that cannot fail. */
    const D2D1_SIZE_U safe = {min(size.width, R3D_SAFE_BITMAP_SIZE),
                              min(size.height, R3D_SAFE_BITMAP_SIZE)};
    /* As with the other backends, a frame does not wait for the display. */
    const D2D1_HWND_RENDER_TARGET_PROPERTIES place = {window, safe,
                                                      D2D1_PRESENT_OPTIONS_IMMEDIATELY};
    const HRESULT result =
        window ? factory->calls->CreateHwndRenderTarget(factory, &properties, &place, &p->target)
               : factory->calls->CreateDCRenderTarget(factory, &properties, &p->target);
    return r3d_d2d_check(p, result, window ? "CreateHwndRenderTarget" : "CreateDCRenderTarget");
}

static bool prepare_own_target(d2d *self, HWND window) {
    r3d_d2d_painter *p = &self->painter;
    const r3d_win32_canvas *canvas = &self->canvas;
    const D2D1_SIZE_U size = {canvas->width, canvas->height};
    if (window != self->own_window)
        r3d_d2d_release(p);
    self->own_window = window;
    if (!p->target && !create_own_target(p, window, size))
        return false;
    if (!window) {
        /* Whether Direct2D copies its result to the DC or blends it, this makes it a copy. */
        ZeroMemory(canvas->dib.pixels, (size_t)size.width * size.height * 4);
        const RECT all = {0, 0, (LONG)size.width, (LONG)size.height};
        return r3d_d2d_check(p, p->target->calls->BindDC(p->target, canvas->dib.dc, &all),
                             "BindDC");
    }
    self->largest_window = r3d_d2d_largest_bitmap(p->target);
    if (!fits_window_target(self))
        return r3d_d2d_check(p, TOO_LARGE, "Resize");
    D2D1_SIZE_U old;
    p->target->calls->GetPixelSize(p->target, &old);
    return (old.width == size.width && old.height == size.height) ||
           r3d_d2d_check(p, p->target->calls->Resize(p->target, &size), "Resize");
}

static void paint_own(d2d *self, HWND window) {
    r3d_d2d_painter *p = &self->painter;
    if (!prepare_own_target(self, window))
        return;
    p->target->calls->BeginDraw(p->target);
    if (!r3d_win32_is_opaque(&self->canvas))
        p->target->calls->Clear(p->target, &(D2D1_COLOR_F){0, 0, 0, 0});
    r3d_d2d_paint(p, &self->canvas, (POINT){0, 0});
    r3d_d2d_check(p, p->target->calls->EndDraw(p->target, NULL, NULL), "EndDraw");
    GdiFlush();
}

static void paint_host(d2d *self) {
    r3d_d2d_painter *p = &self->painter;
    const bool is_recording = r3d_d2d_get_state(self->host).is_recording;
    if (is_recording != p->is_recording)
        r3d_d2d_release(p);
    if (!p->target) {
        p->is_recording = is_recording;
        p->target = self->host;
        r3d_com_retain(p->target);
        p->target->calls->GetFactory(p->target, &p->factory);
    }
    if (!self->inside_begin_draw)
        p->target->calls->BeginDraw(p->target);
    r3d_d2d_paint(p, &self->canvas, self->canvas.at);
    if (!self->inside_begin_draw)
        r3d_d2d_check(p, p->target->calls->EndDraw(p->target, NULL, NULL), "EndDraw");
}

/* After a failure nothing is kept, since it may belong to a device that is gone. */
static r3d_status report(r3d_d2d_painter *p, r3d_error *error) {
    const HRESULT result = p->result;
    const char *call = p->failed_call;
    if (SUCCEEDED(result))
        return R3D_OK;
    r3d_d2d_release(p);
    if (!call)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for painting with Direct2D");
    return r3d_error_set(error, R3D_ERROR_BACKEND, "Direct2D's %s failed%s (HRESULT 0x%08lX)", call,
                         result == DEVICE_LOST ? ": the device was lost" : "",
                         (unsigned long)result);
}

/* With an HWND target for `window`, or by way of the DIB if that is NULL. */
static r3d_status show(d2d *self, HWND window, r3d_error *error) {
    r3d_win32_canvas *canvas = &self->canvas;
    if (window)
        r3d_dib_finish(&canvas->dib);
    else if (r3d_dib_resize(&canvas->dib, canvas->width, canvas->height, error) != R3D_OK)
        return error->code;
    paint_own(self, window);
    /* An app that paints only on demand would not paint again, so this frame must not be lost. */
    if (self->painter.result == DEVICE_LOST) {
        r3d_d2d_release(&self->painter);
        paint_own(self, window);
    }
    if (window && self->painter.result == TOO_LARGE) {
        r3d_d2d_release(&self->painter);
        return show(self, NULL, error);
    }
    const r3d_status status = report(&self->painter, error);
    return status == R3D_OK && !window ? r3d_win32_show(canvas, error) : status;
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    d2d *self = user;
    r3d_status status = r3d_win32_end(&self->canvas, complete, error);
    if (status != R3D_OK || !complete || r3d_win32_is_empty(&self->canvas))
        return status;
    if (self->host) {
        paint_host(self);
        return report(&self->painter, error);
    }
    HWND window = window_to_own(self);
    /* Wine covers the first frame of a window's HWND target with what GDI last drew there. */
    if (window && window != self->own_window)
        status = show(self, NULL, error);
    return status == R3D_OK ? show(self, window, error) : status;
}

static void destroy(void *user) {
    d2d *self = user;
    r3d_d2d_release(&self->painter);
    r3d_com_release(self->host);
    r3d_win32_destroy(&self->canvas);
}

r3d_status r3d_d2d_retarget(r3d_backend *backend, const r3d_d2d_desc *desc, r3d_error *error) {
    if (!backend || backend->begin != begin)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the backend is not a Direct2D backend");
    const r3d_d2d_desc d = desc ? *desc : (r3d_d2d_desc){0};
    r3d_render_target *host = (r3d_render_target *)d.target;
    const r3d_win32_desc common = {d.window, host != NULL, d.read_back, d.rect, d.mode, d.samples};
    const r3d_status status = r3d_win32_check(&common, "target", error);
    if (status != R3D_OK)
        return status;
    d2d *self = backend->user;
    if (host != self->host || d.window != self->canvas.desc.window)
        r3d_d2d_release(&self->painter);
    r3d_com_retain(host);
    r3d_com_release(self->host);
    if (host != self->host)
        self->host_size = DEFAULT_LIST_SIZE;
    self->host = host;
    if (host)
        size_of_host(self);
    self->inside_begin_draw = d.inside_begin_draw;
    self->canvas.desc = common;
    return R3D_OK;
}

r3d_backend *r3d_d2d_backend(const r3d_d2d_desc *desc, r3d_error *error) {
    const r3d_backend calls = {begin, draw, end, destroy, NULL};
    const r3d_allocator allocator = desc ? desc->allocator : (r3d_allocator){0};
    d2d *self = r3d_win32_create(sizeof *self, &calls, allocator, error);
    if (self)
        self->painter.heap = &self->canvas.heap;
    if (self && r3d_d2d_retarget(&self->canvas.backend, desc, error) != R3D_OK) {
        destroy(self);
        return NULL;
    }
    return self ? &self->canvas.backend : NULL;
}
