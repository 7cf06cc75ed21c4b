#include "canvas.h"

static int smaller(int a, int b) { return a < b ? a : b; }
static int larger(int a, int b) { return a > b ? a : b; }

static void blend(const ui_canvas *c, int x, int y, uint32_t color, double coverage) {
    if (coverage <= 0)
        return;
    uint32_t *pixel = c->pixels + (ptrdiff_t)y * c->width + x, mixed = 0xff000000;
    if (coverage >= 1) {
        *pixel = mixed | color;
        return;
    }
    const uint32_t share = (uint32_t)(coverage * 256);
    for (uint32_t shift = 0; shift < 24; shift += 8)
        mixed |= ((color >> shift & 255) * share + (*pixel >> shift & 255) * (256 - share)) >>
                 8 << shift;
    *pixel = mixed;
}

void canvas_fill(const ui_canvas *c, ui_rect area, int radius, uint32_t color) {
    const int right = area.x + area.width, bottom = area.y + area.height;
    for (int y = larger(area.y, 0); y < smaller(bottom, c->height); y++) {
        const double dy = larger(area.y + radius - y, y + 1 + radius - bottom) - 0.5;
        for (int x = larger(area.x, 0); x < smaller(right, c->width); x++) {
            const double dx = larger(area.x + radius - x, x + 1 + radius - right) - 0.5;
            blend(c, x, y, color, dx > 0 && dy > 0 ? radius + 0.5 - sqrt(dx * dx + dy * dy) : 1);
        }
    }
}

void canvas_stroke(const ui_canvas *c, r3d_vec3 from, r3d_vec3 to, double width, uint32_t color) {
    const r3d_vec3 run = r3d_vec3_sub(to, from);
    const double squared = fmax(r3d_vec3_dot(run, run), 1e-9);
    const int left = (int)fmax(fmin(from.x, to.x) - width, 0);
    const int top = (int)fmax(fmin(from.y, to.y) - width, 0);
    const int right = (int)fmin(fmax(from.x, to.x) + width + 1, c->width);
    const int bottom = (int)fmin(fmax(from.y, to.y) + width + 1, c->height);
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const r3d_vec3 p = {x + 0.5 - from.x, y + 0.5 - from.y, 0};
            const double t = fmax(0, fmin(r3d_vec3_dot(p, run) / squared, 1));
            const double gap = r3d_vec3_length(r3d_vec3_sub(p, r3d_vec3_scale(run, t)));
            blend(c, x, y, color, width / 2 + 0.5 - gap);
        }
    }
}

r3d_backend *canvas_backend(const ui_canvas *c, ui_rect area, r3d_backend **kept,
                            r3d_error *error) {
    const r3d_memory_desc desc = {.width = (uint32_t)area.width,
                                  .height = (uint32_t)area.height,
                                  .format = R3D_BGRA8,
                                  .pixels = c->pixels + (ptrdiff_t)area.y * c->width + area.x,
                                  .stride = (ptrdiff_t)c->width * 4};
    if (!*kept)
        *kept = r3d_memory_backend(&desc, error);
    else if (r3d_memory_resize(*kept, &desc, error))
        return NULL;
    return *kept;
}
