/* What GDI and Direct2D do alike: find where the picture goes, run raster mode, keep native
 * mode's draw list until the frame ends, and take a finished DIB to a window or back to memory. */
#ifndef R3D_WIN32_CANVAS_H
#define R3D_WIN32_CANVAS_H

#include "base/heap.h"
#include "dib.h"

typedef struct r3d_win32_desc {
    HWND window;
    bool has_surface; /* the caller's DC or render target, which the backend deals with itself */
    r3d_backend *read_back;
    r3d_rect rect;
    r3d_win32_mode mode;
    uint32_t samples;
} r3d_win32_desc;

/* The first member of a backend's own struct. */
typedef struct r3d_win32_canvas {
    r3d_heap heap;
    r3d_backend backend;
    r3d_win32_desc desc;
    r3d_dib dib;
    r3d_backend *memory; /* raster mode's, made when first needed */
    r3d_memory_desc memory_desc;

    /* Of the frame under way. */
    const r3d_frame *frame;
    POINT at; /* device pixels */
    uint32_t width, height;
    bool is_raster;
    r3d_draw_list list;
} r3d_win32_canvas;

/* Returns `size` zeroed bytes that start with a canvas, whose `backend` is `calls`. */
void *r3d_win32_create(size_t size, const r3d_backend *calls, r3d_allocator allocator,
                       r3d_error *error);
void r3d_win32_destroy(r3d_win32_canvas *canvas);

r3d_status r3d_win32_check(const r3d_win32_desc *desc, const char *surface, r3d_error *error);

static inline bool r3d_rect_is_default(r3d_rect rect) {
    return !rect.x && !rect.y && !rect.width && !rect.height;
}

/* The pixels that a rectangle's four corners span, which are given as x, y pairs. */
r3d_rect r3d_rect_around(const double corners[8]);

/* Starts a frame that fills `pixels` of the caller's surface, or else the window or memory. */
r3d_status r3d_win32_begin(r3d_win32_canvas *canvas, const r3d_frame *frame, r3d_rect pixels,
                           r3d_error *error);
/* Hands the frame to the memory backend, which draws in `pixels` or else in its own buffer. */
r3d_status r3d_win32_begin_raster(r3d_win32_canvas *canvas, uint32_t *pixels, uint32_t samples,
                                  r3d_target *target, r3d_error *error);
/* A vtable's `draw`. */
r3d_status r3d_win32_draw(void *user, const r3d_draw_list *list, r3d_error *error);
/* Afterwards raster mode's pixels are ready. */
r3d_status r3d_win32_end(r3d_win32_canvas *canvas, bool complete, r3d_error *error);
/* Takes the DIB to the window or to `read_back`. */
r3d_status r3d_win32_show(const r3d_win32_canvas *canvas, r3d_error *error);

static inline bool r3d_win32_is_empty(const r3d_win32_canvas *canvas) {
    return !canvas->width || !canvas->height;
}

static inline bool r3d_win32_is_opaque(const r3d_win32_canvas *canvas) {
    return canvas->frame->background_opacity >= 1;
}

#endif
