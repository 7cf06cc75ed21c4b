/* Where in the window the picture goes, and what draws it. */
#ifndef WINDOW_VIEWPORT_H
#define WINDOW_VIEWPORT_H

#include "canvas.h"

typedef enum window_backend {
    WINDOW_MEMORY = 0,
#ifdef _WIN32
    WINDOW_GDI,
    WINDOW_D2D,
#endif
    WINDOW_GLES,
    WINDOW_BACKEND_COUNT
} window_backend;

/* Whether its picture is on the canvas, to paint over. The others draw to the window themselves. */
static inline bool window_is_on_canvas(window_backend backend) {
    return backend == WINDOW_MEMORY || backend == WINDOW_GLES;
}

static inline const char *window_backend_name(window_backend backend) {
    return backend == WINDOW_MEMORY       ? "memory"
           : backend == WINDOW_GLES       ? "OpenGL ES"
           : backend == WINDOW_MEMORY + 1 ? "GDI"
                                          : "Direct2D";
}

typedef struct ui_viewport {
    ui_rect area; /* within the canvas, and not empty */
    window_backend backend;
    bool native;      /* GDI and Direct2D use their own primitives */
    uint32_t samples; /* Default: 4 */
} ui_viewport;

#endif
