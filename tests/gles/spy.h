/* A context that can claim to be a weaker one, and that fails the test if a rule of ES 2 is broken.
 */
#ifndef TESTS_GLES_SPY_H
#define TESTS_GLES_SPY_H

#include "common/egl_surface.h"
#include "conformance/picture.h"

/* Zeros leave what the driver says. */
typedef struct gles_limits {
    int32_t texture_size, texture_units, fragment_uniforms;
    bool lacks_highp; /* and all extensions */
    bool lacks_depth;
} gles_limits;

typedef struct gles_spy {
    egl_surface surface;
    gles_limits limits;
    uint32_t draws, uploads; /* calls of glDrawElements, and of glTexImage2D for level 0 */
    uint32_t next_error;     /* for glGetError to report after the next draw */
} gles_spy;
extern gles_spy spy;

/* Makes a new context current, and sets its viewport. Skips the test if EGL has none. */
void spy_open(gles_limits limits, uint32_t width, uint32_t height);
void spy_resize(uint32_t width, uint32_t height);
/* `desc.user` may name a function that is not to be found. */
r3d_backend *spy_backend(r3d_gles_desc desc);
/* Premultiplied, with the top row first. */
void spy_read(uint8_t *rgba);

#endif
