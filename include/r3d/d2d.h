/* The Direct2D backend, on Windows only: draws to a window, to a render target or off screen. One
 * backend serves one r3d_render call at a time. */
#ifndef R3D_D2D_H
#define R3D_D2D_H

#include "r3d/win32.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ID2D1RenderTarget;

/* Set exactly one of `window`, `target` and `read_back`. It is measured at each frame. */
typedef struct r3d_d2d_desc {
    /* Borrowed. The backend owns its render target, and replaces it when the device is lost. */
    struct HWND__ *window;
    /* The backend holds a reference. Its clip is respected and its state is kept. When its device
     * is lost, make a new one and pass it to r3d_d2d_retarget. It may be a device context, in
     * either unit mode. If that records a command list, which has no size, the default `rect` is
     * the last size that the backend saw it have, or else 1024 by 768 pixels. */
    struct ID2D1RenderTarget *target;
    /* The caller calls BeginDraw and EndDraw on `target`, around r3d_render. Default: r3d does. */
    bool inside_begin_draw;
    /* A borrowed memory backend, RGBA8 or BGRA8. Frames are drawn off screen at its size, whatever
     * `rect` is, and replace its pixels, for r3d_memory_get_image and r3d_memory_save_png. */
    r3d_backend *read_back;
    r3d_rect rect;
    r3d_win32_mode mode;
    uint32_t samples; /* per pixel in raster mode: 1, 4 or 16. Default: 4 */
    r3d_allocator allocator;
} r3d_d2d_desc;

/* Free it with r3d_backend_destroy. */
r3d_backend *r3d_d2d_backend(const r3d_d2d_desc *desc, r3d_error *error);

/* Changes anything but the allocator, between frames. Brushes and bitmaps are kept while the
 * window or target stays the same. On failure the backend stays as it was. */
r3d_status r3d_d2d_retarget(r3d_backend *backend, const r3d_d2d_desc *desc, r3d_error *error);

#ifdef __cplusplus
}
#endif
#endif
