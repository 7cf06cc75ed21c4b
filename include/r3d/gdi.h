/* The GDI backend, on Windows only: draws to a window, to a device context or off screen. A frame
 * is put together in a bitmap and shown in one call, so it never flickers. One backend serves one
 * r3d_render call at a time. */
#ifndef R3D_GDI_H
#define R3D_GDI_H

#include "r3d/win32.h"

#ifdef __cplusplus
extern "C" {
#endif

struct HDC__; /* what an HDC points to */

/* Set exactly one of `window`, `dc` and `read_back`. It is borrowed, and measured at each frame. */
typedef struct r3d_gdi_desc {
    struct HWND__ *window;
    /* A window's, a memory DC or a printer's. Its clip is respected and its state is kept. */
    struct HDC__ *dc;
    /* A memory backend, RGBA8 or BGRA8. Frames are drawn off screen at its size, whatever `rect`
     * is, and replace its pixels, for r3d_memory_get_image and r3d_memory_save_png. */
    r3d_backend *read_back;
    r3d_rect rect;
    r3d_win32_mode mode;
    uint32_t samples; /* per pixel in raster mode: 1, 4 or 16. Default: 4 */
    r3d_allocator allocator;
} r3d_gdi_desc;

/* Free it with r3d_backend_destroy. */
r3d_backend *r3d_gdi_backend(const r3d_gdi_desc *desc, r3d_error *error);

/* Changes anything but the allocator, between frames; cheap enough for each WM_PAINT's new DC. On
 * failure the backend stays as it was. */
r3d_status r3d_gdi_retarget(r3d_backend *backend, const r3d_gdi_desc *desc, r3d_error *error);

#ifdef __cplusplus
}
#endif
#endif
