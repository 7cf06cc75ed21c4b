/* The picture, with a status bar below it and the help to its right. */
#ifndef VIEW_PAINT_H
#define VIEW_PAINT_H

#include "viewer.h"

typedef struct help_line {
    const char *input, *effect;
} help_line;

/* Ends with a line of NULLs. */
extern const help_line viewer_help[];

const char *viewer_backend_name(ui_viewport view);
/* Places the picture, and fits the camera to it if that is wanted. */
void viewer_lay_out(viewer *v);
/* For window_desc.paint, with the viewer as `user`. */
void viewer_paint(void *user);

#endif
