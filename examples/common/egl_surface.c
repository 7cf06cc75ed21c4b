#include "egl_surface.h"

#ifdef _WIN32
#include <windows.h>
#define EGL_LIBRARY "libEGL.dll"
#else
#include <dlfcn.h>
#define EGL_LIBRARY "libEGL.so.1"
#endif

enum {
    EGL_PBUFFER_BIT = 1,
    EGL_OPENGL_ES2_BIT = 4,
    EGL_ALPHA_SIZE = 0x3021,
    EGL_BLUE_SIZE,
    EGL_GREEN_SIZE,
    EGL_RED_SIZE,
    EGL_DEPTH_SIZE,
    EGL_SAMPLES = 0x3031,
    EGL_SURFACE_TYPE = 0x3033,
    EGL_NONE = 0x3038,
    EGL_RENDERABLE_TYPE = 0x3040,
    EGL_EXTENSIONS = 0x3055,
    EGL_HEIGHT,
    EGL_WIDTH,
    EGL_CONTEXT_CLIENT_VERSION = 0x3098,
    EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
    MOST_CONFIGS = 256
};

static r3d_gles_function(KHRONOS_CALL *get_proc_address)(const char *name);

r3d_gles_function egl_function(void *unused, const char *name) {
    (void)unused;
    return get_proc_address(name);
}

static bool load_egl(void) {
#ifdef _WIN32
    const HMODULE library = LoadLibraryExA(EGL_LIBRARY, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const FARPROC found = library ? GetProcAddress(library, "eglGetProcAddress") : NULL;
#else
    void *library = dlopen(EGL_LIBRARY, RTLD_NOW);
    const void *found = library ? dlsym(library, "eglGetProcAddress") : NULL;
#endif
    memcpy(&get_proc_address, &found, sizeof get_proc_address);
    return found && get_proc_address("eglInitialize");
}

static void *open_display(void) {
    const char *platforms =
        KHRONOS(const char *, eglQueryString, void *, int32_t)(NULL, EGL_EXTENSIONS);
    void *display = platforms && strstr(platforms, "EGL_MESA_platform_surfaceless")
                        ? KHRONOS(void *, eglGetPlatformDisplayEXT, uint32_t, void *,
                                  const int32_t *)(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)
                        : KHRONOS(void *, eglGetDisplay, void *)(NULL);
    return display && KHRONOS(uint32_t, eglInitialize, void *, int32_t *, int32_t *)(display, NULL,
                                                                                     NULL)
               ? display
               : NULL;
}

/* EGL lists deeper colours first. */
static void *choose_config(void *display, int32_t samples, int32_t depth_bits) {
    const int32_t wanted[] = {EGL_SURFACE_TYPE,
                              EGL_PBUFFER_BIT,
                              EGL_RENDERABLE_TYPE,
                              EGL_OPENGL_ES2_BIT,
                              EGL_RED_SIZE,
                              8,
                              EGL_GREEN_SIZE,
                              8,
                              EGL_BLUE_SIZE,
                              8,
                              EGL_ALPHA_SIZE,
                              8,
                              EGL_DEPTH_SIZE,
                              depth_bits,
                              EGL_SAMPLES,
                              samples > 1 ? samples : 0,
                              EGL_NONE};
    void *configs[MOST_CONFIGS];
    int32_t count = 0, red = 0;
    KHRONOS(uint32_t, eglChooseConfig, void *, const int32_t *, void **, int32_t, int32_t *)
    (display, wanted, configs, MOST_CONFIGS, &count);
    for (int32_t i = 0; i < count; i++)
        if (KHRONOS(uint32_t, eglGetConfigAttrib, void *, void *, int32_t,
                    int32_t *)(display, configs[i], EGL_RED_SIZE, &red) &&
            red == 8)
            return configs[i];
    return NULL;
}

r3d_status egl_surface_open(egl_surface *self, int32_t samples, int32_t depth_bits,
                            r3d_error *error) {
    *self = (egl_surface){0};
    if (!load_egl())
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "OpenGL ES needs " EGL_LIBRARY ", which cannot be loaded");
    self->display = open_display();
    if (!self->display)
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "EGL has no driver that draws off screen");
    self->config = choose_config(self->display, samples, depth_bits);
    if (self->config)
        self->context = KHRONOS(void *, eglCreateContext, void *, void *, void *, const int32_t *)(
            self->display, self->config, NULL,
            (const int32_t[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    return self->context ? R3D_OK
                         : r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                                         "EGL has no OpenGL ES 2 context with %d samples a pixel",
                                         (int)samples);
}

static bool make_current(const egl_surface *self, void *pbuffer) {
    return KHRONOS(uint32_t, eglMakeCurrent, void *, void *, void *,
                   void *)(self->display, pbuffer, pbuffer, pbuffer ? self->context : NULL);
}

static void drop_pbuffer(egl_surface *self) {
    if (!self->pbuffer)
        return;
    make_current(self, NULL);
    KHRONOS(uint32_t, eglDestroySurface, void *, void *)(self->display, self->pbuffer);
    self->pbuffer = NULL;
}

void egl_surface_close(egl_surface *self) {
    drop_pbuffer(self);
    if (self->context)
        KHRONOS(uint32_t, eglDestroyContext, void *, void *)(self->display, self->context);
    *self = (egl_surface){0};
}

r3d_status egl_surface_use(egl_surface *self, uint32_t width, uint32_t height, r3d_error *error) {
    if (width != self->width || height != self->height)
        drop_pbuffer(self);
    self->width = width;
    self->height = height;
    if (!self->pbuffer)
        self->pbuffer = KHRONOS(void *, eglCreatePbufferSurface, void *, void *, const int32_t *)(
            self->display, self->config,
            (const int32_t[]){EGL_WIDTH, (int32_t)width, EGL_HEIGHT, (int32_t)height, EGL_NONE});
    if (self->pbuffer && make_current(self, self->pbuffer))
        return R3D_OK;
    return r3d_error_set(error, R3D_ERROR_BACKEND, "EGL cannot draw to a surface of %ux%u pixels",
                         (unsigned)width, (unsigned)height);
}
