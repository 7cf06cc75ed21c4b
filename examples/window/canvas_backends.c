#include "canvas_backends.h"

#include "common/offscreen_gles.h"

r3d_backend *canvas_backends_aim(canvas_backends *self, const ui_canvas *c, ui_viewport view,
                                 r3d_error *error) {
    r3d_backend *memory = canvas_backend(c, view.area, view.samples, &self->memory, error);
    if (!memory || view.backend == WINDOW_MEMORY)
        return memory;
    r3d_backend **gles = &self->gles[view.samples == 1];
    if (!*gles)
        *gles = offscreen_gles_backend(memory, view.samples, (r3d_allocator){0}, error);
    return *gles;
}

void canvas_backends_free(canvas_backends *self) {
    r3d_backend_destroy(self->gles[0]);
    r3d_backend_destroy(self->gles[1]);
    r3d_backend_destroy(self->memory);
    *self = (canvas_backends){0};
}
