/* The picture, with a status bar below it, the panel to its right and the help over it. */
#ifndef VIEW_PAINT_H
#define VIEW_PAINT_H

#include "viewer.h"

/* Places the picture, and fits the camera to it if that is wanted. */
void viewer_lay_out(viewer *v);
/* For window_desc.paint, with the viewer as `user`. */
void viewer_paint(void *user);

#endif
