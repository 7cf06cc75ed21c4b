/* The backends whose pictures land on the canvas. */
#ifndef WINDOW_CANVAS_BACKENDS_H
#define WINDOW_CANVAS_BACKENDS_H

#include "viewport.h"

/* Zeroed, it has none. Each is made when it is first needed. */
typedef struct canvas_backends {
    r3d_backend *memory;
    r3d_backend *gles[2]; /* with 4 samples, and with 1 */
} canvas_backends;

/* Returns NULL on failure. */
r3d_backend *canvas_backends_aim(canvas_backends *self, const ui_canvas *c, ui_viewport view,
                                 r3d_error *error);
void canvas_backends_free(canvas_backends *self);

#endif
