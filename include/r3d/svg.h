/* The SVG backend: each frame is one document of filled paths and strokes. Shading becomes small
 * triangles of one colour, and textured faces are filled with PNGs that the document holds. One
 * backend serves one r3d_render call at a time. */
#ifndef R3D_SVG_H
#define R3D_SVG_H

#include "r3d/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Set either `path` or `write`. Strings are copied. */
typedef struct r3d_svg_desc {
    uint32_t width, height; /* pixels, 1 to R3D_MAX_TARGET_SIZE */
    const char *path;       /* each frame replaces this file; one that fails leaves it as it was */
    /* Takes the document in pieces, on the thread that called r3d_render. It returns false on
     * failure. */
    bool (*write)(void *user, const void *bytes, size_t size);
    void *user;
    const char *title; /* optional; escaped as needed */
    bool aliased;      /* lines get hard edges too; faces always do, so that no seams show */
    r3d_allocator allocator;
    /* Textures too become small triangles of one colour, for readers that take no bitmaps. The
     * document is then many times as large. */
    bool paths_only;
} r3d_svg_desc;

/* Free it with r3d_backend_destroy. Nothing is written before the first frame. */
r3d_backend *r3d_svg_backend(const r3d_svg_desc *desc, r3d_error *error);

#ifdef __cplusplus
}
#endif
#endif
