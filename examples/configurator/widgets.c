#include "widgets.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHIP = 0xeff1f4, RULE = 0xcfd3d9, ALARM = 0xb42323 };
enum { MARGIN = 24, INNER = PANEL_WIDTH - 2 * MARGIN };

const ui_grid save_button = {"", 1, 1, 536, 38, 0};

const swatch swatches[SWATCH_COUNT] = {
    {"chalk", 0xf4f1e8},  {"stone", 0xc9c5bb},  {"slate", 0x7d848d}, {"charcoal", 0x464a52},
    {"black", 0x222326},  {"coffee", 0x5a3a28}, {"tan", 0xa8643a},   {"sand", 0xd9b98a},
    {"yellow", 0xf0be2e}, {"orange", 0xe8742c}, {"red", 0xc62f2f},   {"wine", 0x772238},
    {"pink", 0xeba7b4},   {"sky", 0x86b8de},    {"denim", 0x2f5d8a}, {"navy", 0x222f52},
    {"forest", 0x2c6249}, {"olive", 0x858a4e}};

const char *swatch_name(uint32_t color) {
    for (int i = 0; i < SWATCH_COUNT; i++)
        if (swatches[i].color == color)
            return swatches[i].name;
    return "custom";
}

ui_rect grid_cell(const ui_canvas *c, const ui_grid *grid, int index) {
    const int pitch = (INNER + grid->gap) / grid->columns;
    const int column = index % grid->columns, row = index / grid->columns;
    return (ui_rect){canvas_px(c, MARGIN + column * pitch),
                     canvas_px(c, grid->top + row * (grid->height + grid->gap)),
                     canvas_px(c, pitch - grid->gap), canvas_px(c, grid->height)};
}

int grid_cell_at(const ui_canvas *c, const ui_grid *grid, int x, int y) {
    for (int i = 0; i < grid->count; i++)
        if (rect_contains(rect_grown(grid_cell(c, grid, i), canvas_px(c, 2)), x, y))
            return i;
    return -1;
}

label_text capitalized(const char *first, const char *second) {
    label_text w;
    snprintf(w.text, sizeof w.text, "%s%s%s", first, *second ? " " : "", second);
    w.text[0] = (char)toupper((unsigned char)w.text[0]);
    return w;
}

static label_text shortened(const ui_canvas *c, text_style style, const char *name, int width) {
    return font_shortened(c, style, capitalized(name, "").text, width);
}

void paint_grid_title(const ui_canvas *c, const ui_grid *grid, const char *remark) {
    const text_style heading = {1, INK, true}, faint = {1, GREY, false};
    const int left = grid_cell(c, grid, 0).x, y = canvas_px(c, grid->top - 17);
    const int used = font_width(c, heading, grid->title) + canvas_px(c, 8);
    font_draw(c, heading, left, y, grid->title);
    font_draw(c, faint, left + used, y,
              shortened(c, faint, remark, canvas_px(c, INNER) - used).text);
}

void paint_chip(const ui_canvas *c, ui_rect area, const char *name, bool chosen) {
    const text_style style = {1, chosen ? PAPER : INK, false};
    canvas_fill(c, area, canvas_px(c, 7), chosen ? INK : CHIP);
    font_draw_centered(c, style, area,
                       shortened(c, style, name, area.width - canvas_px(c, 8)).text);
}

void paint_ring(const ui_canvas *c, ui_rect area, int radius) {
    const int outer = canvas_px(c, 4), inner = canvas_px(c, 2);
    canvas_fill(c, rect_grown(area, outer), radius + outer, INK);
    canvas_fill(c, rect_grown(area, inner), radius + inner, PAPER);
}

void paint_swatches(const ui_canvas *c, const ui_grid *grid, uint32_t chosen) {
    for (int i = 0; i < SWATCH_COUNT; i++) {
        const ui_rect area = grid_cell(c, grid, i);
        if (swatches[i].color == chosen)
            paint_ring(c, area, area.width / 2);
        canvas_fill(c, area, area.width / 2, RULE);
        canvas_fill(c, rect_grown(area, -1), area.width / 2 - 1, swatches[i].color);
    }
}

void paint_paper(const ui_state *s, const ui_canvas *c, const char *heading) {
    const int left = canvas_px(c, MARGIN);
    canvas_fill(c, (ui_rect){0, 0, c->width, c->height}, 0, PAPER);
    font_draw(c, (text_style){1.6, INK, true}, left, canvas_px(c, 36), heading);
    paint_chip(c, grid_cell(c, &save_button, 0), "Save picture", true);
    font_wrap(c, (text_style){1, s->status.code ? ALARM : GREY, false},
              (ui_rect){left, canvas_px(c, 582), canvas_px(c, INNER), 0}, s->status.message, true);
}

void paint_label(const ui_state *s, const ui_canvas *c) {
    r3d_vec3 at;
    if (!*s->label.text || !r3d_world_to_screen(&s->shown->camera, (uint32_t)s->picture.width,
                                                (uint32_t)s->picture.height, s->label_at, &at))
        return;
    if (at.x < 0 || at.y < 0 || at.x > s->picture.width || at.y > s->picture.height)
        return;
    const text_style style = {1, PAPER, false};
    const int width = font_width(c, style, s->label.text) + canvas_px(c, 22), dot = canvas_px(c, 3);
    const int rise = canvas_px(c, at.y < 80 * c->scale ? -46 : 46), half = canvas_px(c, 13);
    const ui_rect tag = {(int)fmax(0, fmin(at.x - width / 2.0, s->picture.width - width)),
                         (int)at.y - rise - half, width, 2 * half};
    const ui_rect pin = {(int)at.x - dot, (int)at.y - dot, 2 * dot + 1, 2 * dot + 1};
    const int thickness = canvas_px(c, 1);
    const ui_rect leader = {(int)at.x - thickness / 2, (int)at.y - (rise > 0 ? rise : 0), thickness,
                            abs(rise)};
    canvas_fill(c, leader, 0, INK);
    canvas_fill(c, rect_grown(pin, canvas_px(c, 2)), dot + canvas_px(c, 2), PAPER);
    canvas_fill(c, pin, dot, INK);
    canvas_fill(c, tag, half, INK);
    font_draw_centered(c, style, tag, s->label.text);
}
