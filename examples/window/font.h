/* UTF-8 text in the system's font. For one thread. */
#ifndef WINDOW_FONT_H
#define WINDOW_FONT_H

#include "canvas.h"

typedef struct text_style {
    double size; /* 1 is 13 pixels to the em at 96 DPI */
    uint32_t color;
    bool bold;
} text_style;

/* Reads the font, once for the process. If there is none, it warns on stderr in the program's name,
 * and the calls below draw nothing. */
void font_open(const char *program);

/* Draws one line with its left end at x and its middle at y. */
void font_draw(const ui_canvas *c, text_style style, int x, int y, const char *text);
void font_draw_centered(const ui_canvas *c, text_style style, ui_rect area, const char *text);
int font_width(const ui_canvas *c, text_style style, const char *text);

typedef struct label_text {
    char text[120];
} label_text;

/* Ends in three dots if it is too long for the width. It is cut between two characters. */
label_text font_shortened(const ui_canvas *c, text_style style, const char *text, int width);

/* Breaks the text into lines of the area's width, from its top down. Returns their height. With
 * `draw` false it only measures. */
int font_wrap(const ui_canvas *c, text_style style, ui_rect area, const char *text, bool draw);

#endif
