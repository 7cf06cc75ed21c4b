/* Shapes and text for the panels beside the picture. Sizes are in pixels, and colours 0xRRGGBB. */
#ifndef WINDOW_CANVAS_H
#define WINDOW_CANVAS_H

#include <r3d/r3d.h>

typedef struct ui_rect {
    int x, y, width, height;
} ui_rect;

static inline bool rect_contains(ui_rect r, int x, int y) {
    return x >= r.x && y >= r.y && x < r.x + r.width && y < r.y + r.height;
}

static inline ui_rect rect_grown(ui_rect r, int by) {
    return (ui_rect){r.x - by, r.y - by, r.width + 2 * by, r.height + 2 * by};
}

typedef struct ui_canvas {
    uint32_t *pixels; /* 0xAARRGGBB, in packed rows from the top */
    int width, height;
    double scale; /* pixels for one pixel of a 96 DPI screen */
} ui_canvas;

static inline int canvas_px(const ui_canvas *c, double at_96_dpi) {
    return (int)lround(at_96_dpi * c->scale);
}

/* Corners are rounded to `radius`. */
void canvas_fill(const ui_canvas *c, ui_rect area, int radius, uint32_t color);

/* `coverage` has a byte for each pixel of the area, in packed rows. */
void canvas_fill_mask(const ui_canvas *c, ui_rect area, const uint8_t *coverage, uint32_t color);

/* Fills an area at the top left corner from its first `factor`th part each way, rounded up. */
void canvas_enlarge(const ui_canvas *c, ui_rect area, int factor);

/* Points the memory backend `*kept`, which is made if it is NULL, at a rectangle that lies within
 * the canvas. Returns it, or NULL on failure. */
r3d_backend *canvas_backend(const ui_canvas *c, ui_rect area, uint32_t samples, r3d_backend **kept,
                            r3d_error *error);

#endif
