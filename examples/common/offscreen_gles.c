#include "offscreen_gles.h"

#include "egl_surface.h"

#include <stdlib.h>

enum {
    GL_UNSIGNED_BYTE = 0x1401,
    GL_RGBA = 0x1908,
    GL_VERSION = 0x1F02,
    GL_NEAREST = 0x2600,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_RGBA8 = 0x8058,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_RENDERBUFFER = 0x8D41
};

typedef struct offscreen_gles {
    r3d_backend backend, *gles;
    const r3d_backend *pixels;
    egl_surface surface;
    bool has_samples;
    uint32_t scale; /* 2 for 16 samples, which are 4 in each pixel of a larger picture */
} offscreen_gles;

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    offscreen_gles *self = user;
    const r3d_memory_image image = r3d_memory_get_image(self->pixels);
    const uint32_t width = self->scale * image.width, height = self->scale * image.height;
    if (egl_surface_use(&self->surface, width, height, error))
        return error->code;
    KHRONOS(void, glViewport, int32_t, int32_t, int32_t, int32_t)
    (0, 0, (int32_t)width, (int32_t)height);
    if (self->gles->begin(self->gles->user, frame, target, error))
        return error->code;
    target->scale = self->scale;
    if (target->width == width && target->height == height)
        return R3D_OK;
    return r3d_error_set(error, R3D_ERROR_LIMIT, "OpenGL ES cannot draw %ux%u pixels at once",
                         (unsigned)width, (unsigned)height);
}

static r3d_status draw(void *user, const r3d_draw_list *list, r3d_error *error) {
    const r3d_backend *gles = ((offscreen_gles *)user)->gles;
    return gles->draw(gles->user, list, error);
}

/* From `scale` rows of premultiplied RGBA. */
static void store_row(const r3d_memory_image *image, uint8_t *to, const uint8_t *from,
                      size_t scale) {
    const size_t pitch = 4 * scale * image->width, red = image->format == R3D_BGRA8 ? 2 : 0;
    for (const uint8_t *end = from + pitch; from < end; from += 4 * scale, to += 4) {
        uint32_t color[4] = {from[0], from[1], from[2], from[3]};
        for (size_t k = 0; scale > 1 && k < 4; k++)
            color[k] = (color[k] + from[4 + k] + from[pitch + k] + from[pitch + 4 + k] + 2) / 4;
        for (size_t k = 0; color[3] % 255 && !image->premultiplied && k < 3; k++)
            color[k] = color[k] < color[3] ? (255 * color[k] + color[3] / 2) / color[3] : 255;
        to[red] = (uint8_t)color[0];
        to[1] = (uint8_t)color[1];
        to[2 - red] = (uint8_t)color[2];
        to[3] = (uint8_t)color[3];
    }
}

/* Mesa reads only one sample of each pixel from a pbuffer. With ES 3, a blit averages them. */
static void read_pixels(int32_t width, int32_t height, bool has_samples, uint8_t *rows) {
    const char *version = KHRONOS(const char *, glGetString, uint32_t)(GL_VERSION);
    const bool blits = has_samples && version && !strstr(version, "OpenGL ES 2");
    uint32_t framebuffer = 0, renderbuffer = 0;
    if (blits) {
        KHRONOS(void, glGenRenderbuffers, int32_t, uint32_t *)(1, &renderbuffer);
        KHRONOS(void, glBindRenderbuffer, uint32_t, uint32_t)(GL_RENDERBUFFER, renderbuffer);
        KHRONOS(void, glRenderbufferStorage, uint32_t, uint32_t, int32_t, int32_t)
        (GL_RENDERBUFFER, GL_RGBA8, width, height);
        KHRONOS(void, glGenFramebuffers, int32_t, uint32_t *)(1, &framebuffer);
        KHRONOS(void, glBindFramebuffer, uint32_t, uint32_t)(GL_DRAW_FRAMEBUFFER, framebuffer);
        KHRONOS(void, glFramebufferRenderbuffer, uint32_t, uint32_t, uint32_t, uint32_t)
        (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
        KHRONOS(void, glBlitFramebuffer, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t,
                int32_t, int32_t, uint32_t, uint32_t)
        (0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        KHRONOS(void, glBindFramebuffer, uint32_t, uint32_t)(GL_READ_FRAMEBUFFER, framebuffer);
    }
    KHRONOS(void, glReadPixels, int32_t, int32_t, int32_t, int32_t, uint32_t, uint32_t, void *)
    (0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    KHRONOS(void, glDeleteFramebuffers, int32_t, const uint32_t *)(1, &framebuffer);
    KHRONOS(void, glDeleteRenderbuffers, int32_t, const uint32_t *)(1, &renderbuffer);
}

/* GL's rows run upwards. */
static r3d_status read_back(const offscreen_gles *self, r3d_error *error) {
    const r3d_memory_image image = r3d_memory_get_image(self->pixels);
    const uint32_t scale = self->scale, width = self->surface.width, height = self->surface.height;
    uint8_t *rows = malloc((size_t)4 * width * height);
    if (rows)
        read_pixels((int32_t)width, (int32_t)height, self->has_samples, rows);
    const bool is_read = rows && !KHRONOS(uint32_t, glGetError, void)();
    for (uint32_t y = 0; is_read && y < image.height; y++)
        store_row(&image,
                  (uint8_t *)image.pixels + (ptrdiff_t)(image.height - 1 - y) * image.stride,
                  rows + (size_t)4 * width * scale * y, scale);
    free(rows);
    return is_read ? R3D_OK
                   : r3d_error_set(error, R3D_ERROR_MEMORY,
                                   "cannot read the picture back from OpenGL ES");
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    const offscreen_gles *self = user;
    const r3d_status status = self->gles->end(self->gles->user, complete, error);
    return status || !complete ? status : read_back(self, error);
}

static void destroy(void *user) {
    offscreen_gles *self = user;
    r3d_backend_destroy(self->gles);
    egl_surface_close(&self->surface);
    free(self);
}

r3d_backend *offscreen_gles_backend(const r3d_backend *pixels, uint32_t samples,
                                    r3d_allocator allocator, r3d_error *error) {
    offscreen_gles *self = malloc(sizeof *self);
    if (!self) {
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *self = (offscreen_gles){
        {begin, draw, end, destroy, self}, NULL, pixels, {0}, samples != 1, samples == 16 ? 2 : 1};
    if (!egl_surface_open(&self->surface, samples == 1 ? 1 : 4, 24, error))
        self->gles = r3d_gles_backend(
            &(r3d_gles_desc){.get_proc_address = egl_function, .allocator = allocator}, error);
    if (self->gles)
        return &self->backend;
    destroy(self);
    return NULL;
}
