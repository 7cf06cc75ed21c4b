#include "panel.h"

#include "window/font.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAPER = 0xffffff, INK = 0x1d2026, GREY = 0x6b7280, CHIP = 0xeff1f4, RULE = 0xcfd3d9 };
enum { ALARM = 0xb42323, MARGIN = 24, INNER = PANEL_WIDTH - 2 * MARGIN };

const swatch swatches[SWATCH_COUNT] = {
    {"chalk", 0xf4f1e8},  {"stone", 0xc9c5bb},  {"slate", 0x7d848d}, {"charcoal", 0x464a52},
    {"black", 0x222326},  {"coffee", 0x5a3a28}, {"tan", 0xa8643a},   {"sand", 0xd9b98a},
    {"yellow", 0xf0be2e}, {"orange", 0xe8742c}, {"red", 0xc62f2f},   {"wine", 0x772238},
    {"pink", 0xeba7b4},   {"sky", 0x86b8de},    {"denim", 0x2f5d8a}, {"navy", 0x222f52},
    {"forest", 0x2c6249}, {"olive", 0x858a4e}};

const char *panel_color_name(uint32_t color) {
    for (int i = 0; i < SWATCH_COUNT; i++)
        if (swatches[i].color == color)
            return swatches[i].name;
    return "custom";
}

/* Each kind of control is a grid of the panel's width. Sizes are at 96 DPI. */
static const struct {
    const char *title;
    int count, columns, top, height, gap;
} grids[CONTROL_NONE] = {[CONTROL_SIDE] = {"Shoe", SIDE_COUNT + 1, 3, 92, 30, 6},
                         [CONTROL_PART] = {"Part", PART_COUNT, 3, 162, 30, 6},
                         [CONTROL_COLOR] = {"Colour", SWATCH_COUNT, 6, 270, 34, 12},
                         [CONTROL_FINISH] = {"Finish", FINISH_COUNT, 3, 440, 74, 12},
                         [CONTROL_SAVE] = {"", 1, 1, 536, 38, 0}};

static int panel_left(const ui_canvas *c) { return c->width - canvas_px(c, PANEL_WIDTH); }

static ui_rect place(const ui_canvas *c, control which) {
    const int columns = grids[which.kind].columns, gap = grids[which.kind].gap;
    const int height = grids[which.kind].height, pitch = (INNER + gap) / columns;
    const int column = which.index % columns, row = which.index / columns;
    return (ui_rect){panel_left(c) + canvas_px(c, MARGIN + column * pitch),
                     canvas_px(c, grids[which.kind].top + row * (height + gap)),
                     canvas_px(c, pitch - gap), canvas_px(c, height)};
}

control panel_control_at(const ui_canvas *c, int x, int y) {
    for (int kind = 0; kind < CONTROL_NONE; kind++)
        for (control at = {(control_kind)kind, 0}; at.index < grids[kind].count; at.index++)
            if (rect_contains(rect_grown(place(c, at), canvas_px(c, 2)), x, y))
                return at;
    return (control){CONTROL_NONE, 0};
}

typedef struct label_text {
    char text[40];
} label_text;

static label_text capitalized(const char *first, const char *second) {
    label_text w;
    snprintf(w.text, sizeof w.text, "%s%s%s", first, *second ? " " : "", second);
    w.text[0] = (char)toupper((unsigned char)w.text[0]);
    return w;
}

static void paint_chip(const ui_canvas *c, ui_rect area, const char *name, bool chosen) {
    canvas_fill(c, area, canvas_px(c, 7), chosen ? INK : CHIP);
    font_draw_centered(c, (text_style){1, chosen ? PAPER : INK, false}, area,
                       capitalized(name, "").text);
}

static void paint_ring(const ui_canvas *c, ui_rect area, int radius) {
    const int outer = canvas_px(c, 4), inner = canvas_px(c, 2);
    canvas_fill(c, rect_grown(area, outer), radius + outer, INK);
    canvas_fill(c, rect_grown(area, inner), radius + inner, PAPER);
}

static void paint_color(const ui_canvas *c, ui_rect area, uint32_t color, bool chosen) {
    if (chosen)
        paint_ring(c, area, area.width / 2);
    canvas_fill(c, area, area.width / 2, RULE);
    canvas_fill(c, rect_grown(area, -1), area.width / 2 - 1, color);
}

/* A close-up of the toe cap, in that finish. */
static void paint_finish(ui_state *s, const ui_canvas *c, ui_rect area, part_style choice,
                         bool chosen) {
    const ui_rect caption = {area.x, area.y + canvas_px(c, 56), area.width, canvas_px(c, 20)};
    font_draw_centered(c, (text_style){1, chosen ? INK : GREY, false}, caption,
                       capitalized(finish_names[choice.finish], "").text);
    area.height = canvas_px(c, 50);
    if (chosen)
        paint_ring(c, area, 0);
    if (area.x < 0 || area.y + area.height > c->height)
        return;
    const r3d_override all = {R3D_ANY, R3D_ANY, shoes_material(s->shoes, choice)};
    r3d_scene scene = shoes_scene(s->shoes);
    scene.objects = &(r3d_object){.mesh = s->shoes->shoe, .overrides = &all, .override_count = 1};
    scene.object_count = 1;
    scene.camera = (r3d_camera){.eye = {45, 55, -0.5},
                                .target = {25.2, 5.6, -0.5},
                                .up = {-1, 0, 0},
                                .projection = R3D_ORTHOGRAPHIC,
                                .height = 1.9};
    r3d_backend *backend = canvas_backend(c, area, &s->swatch_backend, &s->status);
    if (backend)
        r3d_render(s->renderer, &scene, backend, &s->status);
}

static void paint_control(ui_state *s, const ui_canvas *c, control which) {
    const ui_rect area = place(c, which);
    const part_style now = selected_style(s);
    const int i = which.index;
    if (which.kind == CONTROL_SIDE)
        paint_chip(c, area, side_names[i], i == s->side);
    else if (which.kind == CONTROL_PART)
        paint_chip(c, area, part_names[i], i == s->part);
    else if (which.kind == CONTROL_COLOR)
        paint_color(c, area, swatches[i].color, swatches[i].color == now.color);
    else if (which.kind == CONTROL_FINISH)
        paint_finish(s, c, area, (part_style){now.color, i}, i == now.finish);
    else
        paint_chip(c, area, "Save picture", true);
}

void panel_paint(ui_state *s, const ui_canvas *c) {
    const int left = panel_left(c) + canvas_px(c, MARGIN);
    canvas_fill(c, (ui_rect){panel_left(c), 0, c->width, c->height}, 0, PAPER);
    font_draw(c, (text_style){1.6, INK, true}, left, canvas_px(c, 36), "Design your pair");
    for (int kind = 0; kind < CONTROL_NONE; kind++) {
        const int y = canvas_px(c, grids[kind].top - 17);
        const text_style heading = {1, INK, true};
        const int used = font_width(c, heading, grids[kind].title);
        font_draw(c, heading, left, y, grids[kind].title);
        if (kind == CONTROL_COLOR)
            font_draw(c, (text_style){1, GREY, false}, left + used + canvas_px(c, 8), y,
                      capitalized(panel_color_name(selected_style(s).color), "").text);
        for (int i = 0; i < grids[kind].count; i++)
            paint_control(s, c, (control){(control_kind)kind, i});
    }
    font_wrap(c, (text_style){1, s->status.code ? ALARM : GREY, false},
              (ui_rect){left, canvas_px(c, 582), canvas_px(c, INNER), 0}, s->status.message, true);
}

void panel_paint_label(const ui_state *s, const ui_canvas *c) {
    r3d_vec3 at;
    if (!s->has_label || !r3d_world_to_screen(&s->shoes->camera, (uint32_t)s->picture.width,
                                              (uint32_t)s->picture.height, s->label_at, &at))
        return;
    if (at.x < 0 || at.y < 0 || at.x > s->picture.width || at.y > s->picture.height)
        return;
    const label_text name = s->side == BOTH ? capitalized(part_names[s->part], "")
                                            : capitalized(side_names[s->side], part_names[s->part]);
    const text_style style = {1, PAPER, false};
    const int width = font_width(c, style, name.text) + canvas_px(c, 22), dot = canvas_px(c, 3);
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
    font_draw_centered(c, style, tag, name.text);
}
