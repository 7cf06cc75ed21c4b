/* What the panels are made of. Sizes are at 96 DPI, and a panel has a canvas of its own. */
#ifndef CONFIGURATOR_WIDGETS_H
#define CONFIGURATOR_WIDGETS_H

#include "state.h"

enum { PANEL_WIDTH = 312, PANEL_HEIGHT = 640 };
enum { PAPER = 0xffffff, INK = 0x1d2026, GREY = 0x6b7280 };

/* Controls of one kind, in rows of the panel's width. */
typedef struct ui_grid {
    const char *title;
    int count, columns, top, height, gap;
} ui_grid;

ui_rect grid_cell(const ui_canvas *c, const ui_grid *grid, int index);
/* The index of the cell at a pixel, or -1. */
int grid_cell_at(const ui_canvas *c, const ui_grid *grid, int x, int y);
/* Its title, and a fainter remark after that. */
void paint_grid_title(const ui_canvas *c, const ui_grid *grid, const char *remark);

typedef struct swatch {
    const char *name;
    uint32_t color;
} swatch;

enum { SWATCH_COUNT = 18 };
extern const swatch swatches[SWATCH_COUNT];
const char *swatch_name(uint32_t color);
void paint_swatches(const ui_canvas *c, const ui_grid *grid, uint32_t chosen);

extern const ui_grid save_button;

/* One or two words. */
label_text capitalized(const char *first, const char *second);
void paint_chip(const ui_canvas *c, ui_rect area, const char *name, bool chosen);
void paint_ring(const ui_canvas *c, ui_rect area, int radius);
/* An empty panel, with its heading, the button that saves, and the status. */
void paint_paper(const ui_state *s, const ui_canvas *c, const char *heading);
/* The name of the chosen part, beside the place where it was clicked. */
void paint_label(const ui_state *s, const ui_canvas *c);

#endif
