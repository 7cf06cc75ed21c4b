/* The state of the configurator's window, and the panel of controls beside its picture. */
#ifndef CONFIGURATOR_STATE_H
#define CONFIGURATOR_STATE_H

#include "showpiece.h"

#include "window/font.h"
#include "window/orbit_controls.h"
#include "window/side_panel.h"

typedef struct ui_state {
    showpiece *shown;
    const struct ui_panel *panel;
    r3d_renderer *renderer;
    window_backend backend;
    r3d_backend *swatch_backend;
    orbit_controls controls;
    ui_rect picture;
    side_panel place;
    ui_canvas paper; /* the whole panel, of which the window may show only a part */
    bool fitted;     /* the camera follows the window's shape until the customer moves it */

    int side, part;    /* what a swatch changes */
    int page;          /* of the variants */
    label_text label;  /* of the chosen part, or empty */
    r3d_vec3 label_at; /* in the world */
    r3d_error status;  /* good news too, with the code R3D_OK */
} ui_state;

typedef struct ui_panel {
    int first_side, first_part;
    void (*paint)(ui_state *s, const ui_canvas *c); /* and sets the window's title */
    void (*press)(ui_state *s, const ui_canvas *c, int x, int y);
    /* Chooses and labels the part at a pixel of the picture, if one is there. */
    void (*choose)(ui_state *s, int x, int y);
} ui_panel;

#endif
