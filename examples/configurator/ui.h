/* The configurator's window. */
#ifndef CONFIGURATOR_UI_H
#define CONFIGURATOR_UI_H

#include "shoes.h"

/* Shows the window until it is closed. Returns false if it cannot be opened. */
bool ui_run(shoes *pair, r3d_renderer *renderer, r3d_error *error);

#endif
