/* The controls beside the picture. */
#ifndef CONFIGURATOR_PANEL_H
#define CONFIGURATOR_PANEL_H

#include "state.h"

typedef struct swatch {
    const char *name;
    uint32_t color;
} swatch;

enum { SWATCH_COUNT = 18 };
extern const swatch swatches[SWATCH_COUNT];
const char *panel_color_name(uint32_t color);

typedef enum control_kind {
    CONTROL_SIDE,
    CONTROL_PART,
    CONTROL_COLOR,
    CONTROL_FINISH,
    CONTROL_SAVE,
    CONTROL_NONE
} control_kind;

typedef struct control {
    control_kind kind;
    int index;
} control;

/* At 96 DPI. The panel is at the canvas's right edge. */
enum { PANEL_WIDTH = 312, PANEL_HEIGHT = 640 };

control panel_control_at(const ui_canvas *c, int x, int y);
void panel_paint(ui_state *s, const ui_canvas *c);
/* The name of the chosen part, beside the place where it was clicked. */
void panel_paint_label(const ui_state *s, const ui_canvas *c);

#endif
