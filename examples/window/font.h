/* A small font of strokes, which stays sharp at any DPI. It has ASCII; the rest shows as boxes. */
#ifndef WINDOW_FONT_H
#define WINDOW_FONT_H

#include "canvas.h"

typedef struct font {
    double size; /* 1 gives capitals 11 pixels high at 96 DPI */
    uint32_t color;
    bool bold;
} font;

/* Draws one line with its left end at x and its middle at y. Returns its width. */
int font_draw(const ui_canvas *c, font f, int x, int y, const char *text);
void font_draw_centered(const ui_canvas *c, font f, ui_rect area, const char *text);
int font_width(const ui_canvas *c, font f, const char *text);

/* Breaks the text into lines of the area's width, from its top down. Returns their height. With
 * `draw` false it only measures. */
int font_wrap(const ui_canvas *c, font f, ui_rect area, const char *text, bool draw);

#endif
