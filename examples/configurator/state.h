/* The state of the configurator's window: ui.c changes it, and panel.c shows it. */
#ifndef CONFIGURATOR_STATE_H
#define CONFIGURATOR_STATE_H

#include "shoes.h"

#include "window/orbit_controls.h"

typedef struct ui_state {
    shoes *shoes;
    r3d_renderer *renderer;
    r3d_backend *swatch_backend;
    orbit_controls controls;
    ui_rect picture;
    bool fitted; /* the camera follows the window's shape until the customer moves it */

    int side, part; /* what a swatch changes */
    bool has_label;
    r3d_vec3 label_at; /* in the world */
    r3d_error status;  /* good news too, with the code R3D_OK */
} ui_state;

static inline part_style selected_style(const ui_state *s) {
    return s->shoes->styles[s->side == BOTH ? RIGHT : s->side][s->part];
}

#endif
