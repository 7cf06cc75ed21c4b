/* The polyline backend: hands a program the lines of a drawing, as they are in an SVG file. It
 * ignores faces and points, so it suits R3D_MODE_DRAWING. One backend serves one r3d_render call at
 * a time. */
#ifndef R3D_POLYLINES_H
#define R3D_POLYLINES_H

#include "r3d/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct r3d_polyline {
    const float *points;  /* x and y, in pixels from the top left corner */
    uint32_t point_count; /* at least 2. A loop ends where it starts */
    bool is_hidden;       /* by a face. There are such only with `dashes_hidden_edges` */
    r3d_color color;
    float width; /* pixels */
} r3d_polyline;

typedef struct r3d_polyline_desc {
    uint32_t width, height; /* pixels, 1 to R3D_MAX_TARGET_SIZE */
    /* Called on the thread that called r3d_render. The polyline is lent for the call. It returns
     * false to fail the frame. */
    bool (*take)(void *user, const r3d_polyline *polyline);
    void *user;
    r3d_allocator allocator;
} r3d_polyline_desc;

/* Free it with r3d_backend_destroy. */
r3d_backend *r3d_polyline_backend(const r3d_polyline_desc *desc, r3d_error *error);

#ifdef __cplusplus
}
#endif
#endif
