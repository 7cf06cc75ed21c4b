/* A panel at the canvas's right edge, which scrolls if the window is too low for it. */
#ifndef WINDOW_SIDE_PANEL_H
#define WINDOW_SIDE_PANEL_H

#include "window.h"

/* Starts zeroed. */
typedef struct side_panel {
    ui_rect area;
    int length; /* of all that it holds */
    int offset; /* how far that has scrolled */
    bool holds_bar;
} side_panel;

void side_panel_place(side_panel *panel, ui_rect area, int length);
/* The wheel scrolls, and so does a drag on the bar. Returns whether the event was one of those. */
bool side_panel_scroll(side_panel *panel, const ui_canvas *c, const ui_event *e);
void side_panel_paint_bar(const side_panel *panel, const ui_canvas *c, uint32_t color);

#endif
