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

void canvas_fill_mask(const ui_canvas *c, ui_rect area, const uint8_t *coverage, uint32_t color) {
    for (int y = larger(area.y, 0); y < smaller(area.y + area.height, c->height); y++)
        for (int x = larger(area.x, 0); x < smaller(area.x + area.width, c->width); x++)
            blend(c, x, y, color, coverage[(y - area.y) * area.width + x - area.x] / 255.0);
}

void canvas_enlarge(const ui_canvas *c, ui_rect area, int factor) {
    for (int y = area.height; y-- > 0;) {
        const uint32_t *from = c->pixels + (ptrdiff_t)(y / factor) * c->width;
        uint32_t *to = c->pixels + (ptrdiff_t)y * c->width;
        for (int x = area.width; x-- > 0;)
            to[x] = from[x / factor];
    }
}

r3d_backend *canvas_backend(const ui_canvas *c, ui_rect area, uint32_t samples, r3d_backend **kept,
                            r3d_error *error) {
    const r3d_memory_desc desc = {.width = (uint32_t)area.width,
                                  .height = (uint32_t)area.height,
                                  .format = R3D_BGRA8,
                                  .pixels = c->pixels + (ptrdiff_t)area.y * c->width + area.x,
                                  .stride = (ptrdiff_t)c->width * 4,
                                  .samples = samples};
    if (!*kept)
        *kept = r3d_memory_backend(&desc, error);
    else if (r3d_memory_resize(*kept, &desc, error))
        return NULL;
    return *kept;
}
