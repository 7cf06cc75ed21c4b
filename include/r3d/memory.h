/* The memory backend: draws into pixels, with SIMD, threads and a depth buffer. One backend serves
 * one r3d_render call at a time. */
#ifndef R3D_MEMORY_H
#define R3D_MEMORY_H

#include "r3d/backend.h"
#include "r3d/image.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct r3d_memory_desc {
    uint32_t width, height; /* pixels, 1 to R3D_MAX_TARGET_SIZE; at 16 samples, to half that */
    r3d_pixel_format format;
    void *pixels;       /* the top row of the caller's buffer. Default: the backend's own */
    ptrdiff_t stride;   /* bytes to the row below; negative if bottom-up. Default: packed rows */
    uint32_t samples;   /* per pixel: 1, or 4 or 16 for anti-aliasing. Default: 4 */
    bool keep_depth;    /* also fill r3d_memory_image.depth */
    bool premultiplied; /* store colours times alpha */
    bool overlay;       /* where the background is see-through, keep what the buffer held */
    r3d_allocator allocator;
    bool dither; /* of RGB565, in a pattern that stays still from frame to frame */
    /* For a small display, set both of these. The buffer then holds only so many rows, and the
     * backend trades speed for memory. Not with `overlay`. */
    uint32_t band_rows;
    /* Takes each band from the top down, on the thread that called r3d_render. It may point
     * `band->pixels` at another buffer for the next, and returns false to fail the frame. */
    bool (*flush)(void *user, r3d_memory_image *band, uint32_t top);
    void *user;
} r3d_memory_desc;

/* Free it with r3d_backend_destroy. */
r3d_backend *r3d_memory_backend(const r3d_memory_desc *desc, r3d_error *error);

/* Changes the size, the buffer or anything else but the allocator, between frames. On failure the
 * backend stays as it was. */
r3d_status r3d_memory_resize(r3d_backend *backend, const r3d_memory_desc *desc, r3d_error *error);

/* The last frame, with the backend's allocator. Valid until the backend is resized or destroyed.
 * All zeros if `backend` is not a memory backend, or draws in bands. */
r3d_memory_image r3d_memory_get_image(const r3d_backend *backend);

/* Writes the last frame as a PNG file. On failure an existing file stays as it was. */
r3d_status r3d_memory_save_png(const r3d_backend *backend, const char *path, r3d_error *error);
/* Hands the PNG's bytes to `write`, in one or more pieces. It returns false on failure. */
r3d_status r3d_memory_write_png(const r3d_backend *backend,
                                bool (*write)(void *user, const void *bytes, size_t size),
                                void *user, r3d_error *error);

#ifdef __cplusplus
}
#endif
#endif
