/* Turns the mouse and the keys into camera moves. */
#ifndef WINDOW_ORBIT_CONTROLS_H
#define WINDOW_ORBIT_CONTROLS_H

#include "window.h"

/* Starts zeroed. */
typedef struct orbit_controls {
    bool pressed, pans, dragged;
    int x, y; /* where the pointer was when the camera last followed it */
} orbit_controls;

typedef enum orbit_result { ORBIT_NOTHING, ORBIT_MOVED, ORBIT_CLICKED } orbit_result;

/* For a picture at the canvas's top left corner. A drag turns; with Shift or another button it
 * pans. The arrow keys do the same. The wheel, + and - zoom. */
orbit_result orbit_controls_handle(orbit_controls *s, r3d_camera *camera, ui_rect picture,
                                   const ui_event *e);

#endif
