/* The buttons and the list of parts beside the picture. */
#ifndef VIEW_PANEL_H
#define VIEW_PANEL_H

#include "viewer.h"

enum { PANEL_WIDTH = 240 }; /* at 96 DPI */

/* Of all that it holds. */
int panel_length(const viewer *v, const ui_canvas *c);
/* It may paint below its area, so the status bar comes after it. */
void panel_paint(const viewer *v, const ui_canvas *c);
/* Returns whether the event was for the panel. */
bool panel_handle(viewer *v, const ui_canvas *c, const ui_event *e);

#endif
