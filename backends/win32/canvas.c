#include "canvas.h"

/* Positions up to this add up without overflow, and are within GDI's range. */
enum { REACH = 1 << 26 };

void *r3d_win32_create(size_t size, const r3d_backend *calls, r3d_allocator allocator,
                       r3d_error *error) {
    r3d_win32_canvas *canvas = r3d_heap_create_owner(allocator, size, "the backend", error);
    if (!canvas)
        return NULL;
    canvas->backend = *calls;
    canvas->backend.user = canvas;
    return canvas;
}

void r3d_win32_destroy(r3d_win32_canvas *canvas) {
    if (canvas->memory)
        canvas->memory->destroy(canvas->memory->user);
    r3d_dib_finish(&canvas->dib);
    r3d_heap_destroy_owner(&canvas->heap);
}

static r3d_status measure_window(HWND window, r3d_rect rect, r3d_rect *pixels, r3d_error *error) {
    RECT client;
    if (!GetClientRect(window, &client))
        return r3d_win32_error(error, "the window does not exist");
    if (IsIconic(window) || IsRectEmpty(&client))
        *pixels = (r3d_rect){0};
    else
        *pixels = r3d_rect_is_default(rect) ? (r3d_rect){0, 0, client.right, client.bottom} : rect;
    return R3D_OK;
}

static r3d_status measure_memory(const r3d_backend *memory, r3d_rect *pixels, r3d_error *error) {
    const r3d_memory_image image = r3d_memory_get_image(memory);
    if (!image.pixels || image.format > R3D_BGRA8)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "read_back must be a memory backend in RGBA8 or BGRA8");
    *pixels = (r3d_rect){0, 0, (int32_t)image.width, (int32_t)image.height};
    return R3D_OK;
}

/* Leaves `pixels` alone if the picture goes to the caller's surface. */
static r3d_status measure(const r3d_win32_desc *desc, r3d_rect *pixels, r3d_error *error) {
    if (desc->window)
        return measure_window(desc->window, desc->rect, pixels, error);
    return desc->read_back ? measure_memory(desc->read_back, pixels, error) : R3D_OK;
}

static bool is_within(int32_t value, int32_t low) { return value >= low && value <= REACH; }

r3d_status r3d_win32_check(const r3d_win32_desc *desc, const char *surface, r3d_error *error) {
    const int places = (desc->window != NULL) + desc->has_surface + (desc->read_back != NULL);
    if (places == 0)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the window is NULL, and so are %s and read_back (Windows error %d)",
                             surface, (int)ERROR_INVALID_WINDOW_HANDLE);
    if (places > 1)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "only one of window, %s and read_back may be set", surface);
    if (desc->mode != R3D_WIN32_RASTER && desc->mode != R3D_WIN32_NATIVE)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "there is no mode %d", (int)desc->mode);
    if (desc->samples > 1 && desc->samples != 4 && desc->samples != 16)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "samples must be 1, 4 or 16, not %u",
                             desc->samples);
    r3d_rect rect = desc->rect;
    if (!is_within(rect.x, -REACH) || !is_within(rect.y, -REACH) || !is_within(rect.width, 0) ||
        !is_within(rect.height, 0))
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the rectangle has a negative size, or a number beyond %d", REACH);
    return measure(desc, &rect, error);
}

r3d_rect r3d_rect_around(const double corners[8]) {
    int32_t low[2] = {REACH, REACH}, high[2] = {-REACH, -REACH};
    for (int i = 0; i < 8; i++) {
        /* The first pixel whose centre is not before the corner. */
        const int32_t pixel = (int32_t)ceil(fmax(-REACH, fmin(corners[i] - 0.5, REACH)));
        low[i % 2] = min(low[i % 2], pixel);
        high[i % 2] = max(high[i % 2], pixel);
    }
    return (r3d_rect){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

r3d_status r3d_win32_begin(r3d_win32_canvas *canvas, const r3d_frame *frame, r3d_rect pixels,
                           r3d_error *error) {
    const r3d_status status = measure(&canvas->desc, &pixels, error);
    if (status != R3D_OK)
        return status;
    if (pixels.width > R3D_MAX_TARGET_SIZE || pixels.height > R3D_MAX_TARGET_SIZE)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "a picture of %d by %d pixels is past the limit of %d a side",
                             pixels.width, pixels.height, R3D_MAX_TARGET_SIZE);
    canvas->frame = frame;
    canvas->at = (POINT){pixels.x, pixels.y};
    canvas->width = (uint32_t)pixels.width;
    canvas->height = (uint32_t)pixels.height;
    canvas->is_raster = false;
    return R3D_OK;
}

static r3d_status prepare_memory(r3d_win32_canvas *canvas, const r3d_memory_desc *desc,
                                 r3d_error *error) {
    const r3d_memory_desc *old = &canvas->memory_desc;
    if (!canvas->memory) {
        canvas->memory = r3d_memory_backend(desc, error);
        return canvas->memory ? R3D_OK : error->code;
    }
    const bool same = desc->width == old->width && desc->height == old->height &&
                      desc->pixels == old->pixels && desc->samples == old->samples;
    return same ? R3D_OK : r3d_memory_resize(canvas->memory, desc, error);
}

r3d_status r3d_win32_begin_raster(r3d_win32_canvas *canvas, uint32_t *pixels, uint32_t samples,
                                  r3d_target *target, r3d_error *error) {
    const r3d_memory_desc desc = {.width = canvas->width,
                                  .height = canvas->height,
                                  .format = R3D_BGRA8,
                                  .pixels = pixels,
                                  .samples = samples,
                                  .premultiplied = true,
                                  .allocator = canvas->heap.allocator};
    r3d_status status = prepare_memory(canvas, &desc, error);
    if (status != R3D_OK)
        return status;
    canvas->memory_desc = desc;
    status = canvas->memory->begin(canvas->memory->user, canvas->frame, target, error);
    canvas->is_raster = status == R3D_OK;
    return status;
}

r3d_status r3d_win32_draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    r3d_win32_canvas *canvas = user;
    if (canvas->is_raster)
        return canvas->memory->draw(canvas->memory->user, list, error);
    canvas->list = *list;
    return R3D_OK;
}

r3d_status r3d_win32_end(r3d_win32_canvas *canvas, bool complete, r3d_error *error) {
    return canvas->is_raster ? canvas->memory->end(canvas->memory->user, complete, error) : R3D_OK;
}

r3d_status r3d_win32_show(const r3d_win32_canvas *canvas, r3d_error *error) {
    if (canvas->desc.read_back) {
        const r3d_memory_image image = r3d_memory_get_image(canvas->desc.read_back);
        r3d_dib_read(&canvas->dib, &image);
        return R3D_OK;
    }
    HDC dc = GetDC(canvas->desc.window);
    if (!dc)
        return r3d_win32_error(error, "cannot get the window's DC");
    const r3d_status status =
        r3d_dib_show(&canvas->dib, dc, canvas->at, NULL, !r3d_win32_is_opaque(canvas), error);
    ReleaseDC(canvas->desc.window, dc);
    return status;
}
