/* The configurator's window. */
#ifndef CONFIGURATOR_UI_H
#define CONFIGURATOR_UI_H

#include "state.h"

extern const ui_panel shoes_panel, product_panel;

/* Shows the window until it is closed. Returns false if it cannot be opened. */
bool ui_run(showpiece *shown, const ui_panel *panel, r3d_renderer *renderer, r3d_error *error);

#endif
