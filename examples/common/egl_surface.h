/* An OpenGL ES 2 context that draws off screen. EGL is loaded when the first is opened, so a
 * program runs without it. On Windows that takes ANGLE's libEGL.dll. */
#ifndef COMMON_EGL_SURFACE_H
#define COMMON_EGL_SURFACE_H

#include <r3d/gles.h>

#ifdef _WIN32
#define KHRONOS_CALL __stdcall
#else
#define KHRONOS_CALL
#endif

/* Zeroed, it is closed. */
typedef struct egl_surface {
    void *display, *config, *context, *pbuffer;
    uint32_t width, height;
} egl_surface;

/* It is RGBA, with at least so many samples and bits of depth. Close it whatever the result. */
r3d_status egl_surface_open(egl_surface *self, int32_t samples, int32_t depth_bits,
                            r3d_error *error);
void egl_surface_close(egl_surface *self);

/* Makes it current, with this size. The viewport is the caller's to set. */
r3d_status egl_surface_use(egl_surface *self, uint32_t width, uint32_t height, r3d_error *error);

/* For r3d_gles_desc, once a surface has been opened. */
r3d_gles_function egl_function(void *unused, const char *name);

/* The function of EGL or GL with this result, name and parameters. */
#define KHRONOS(result, name, ...) ((result(KHRONOS_CALL *)(__VA_ARGS__))egl_function(NULL, #name))

#endif
