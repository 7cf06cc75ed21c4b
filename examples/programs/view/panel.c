#include "panel.h"

#include "commands.h"
#include "parts.h"
#include "section.h"
#include "theme.h"

/* At 96 DPI, from the panel's top left corner. */
enum { MARGIN = 12, INNER = PANEL_WIDTH - 2 * MARGIN, GAP = 4, HEIGHT = 24, COLUMNS = 4 };
enum { SLIDER_TOP = 230, LIST_TOP = 352, LIST_ROW = 22, CHECK_WIDTH = 26 };

typedef struct button {
    const char *label;
    int key;
} button;

typedef struct button_row {
    const char *heading; /* above it, or NULL */
    int top;
    button buttons[COLUMNS]; /* they share the width */
} button_row;

static const button_row rows[] = {
    {"View", 30, {{"Front", '1'}, {"Left", '3'}, {"Top", '5'}, {"Angle", '0'}}},
    {NULL, 58, {{"Back", '2'}, {"Right", '4'}, {"Bottom", '6'}, {"Fit", 'f'}}},
    {"Show", 114, {{"Axes", 'a'}, {"Grid", 'g'}, {"Studio", 'l'}, {"Ortho", 'p'}}},
    {NULL, 142, {{"Edges", 'e'}, {"Drawing", 'k'}, {"Hidden", 'd'}}},
    {"Section", 198, {{"X", 'x'}, {"Y", 'y'}, {"Z", 'z'}, {"Flip", 'r'}}},
    {NULL, 262, {{"Measure", 't'}, {"Save", 'c'}, {"Help", 'h'}}},
    {"Parts", 320, {{"Hide", KEY_DELETE}, {"Isolate", 'i'}, {"Show all", 'w'}}},
};
static const button_row *const rows_end = rows + sizeof rows / sizeof *rows;

static ui_rect place(const viewer *v, const ui_canvas *c, double left, double top, double width,
                     double height) {
    return (ui_rect){v->panel.area.x + canvas_px(c, left), canvas_px(c, top) - v->panel.offset,
                     canvas_px(c, width), canvas_px(c, height)};
}

static int count_of(const button_row *row) {
    return row->buttons[COLUMNS - 1].label ? COLUMNS : COLUMNS - 1;
}

static ui_rect button_place(const viewer *v, const ui_canvas *c, const button_row *row, int index) {
    const double pitch = (double)(INNER + GAP) / count_of(row);
    return place(v, c, MARGIN + index * pitch, row->top, pitch - GAP, HEIGHT);
}

static ui_rect slider_place(const viewer *v, const ui_canvas *c) {
    return place(v, c, MARGIN + 7, SLIDER_TOP, INNER - 14, HEIGHT);
}

static ui_rect part_place(const viewer *v, const ui_canvas *c, uint32_t part) {
    return place(v, c, MARGIN, LIST_TOP + (double)part * LIST_ROW, INNER, LIST_ROW);
}

/* The row of the list at this height, which may be past either end. */
static double row_at(const viewer *v, const ui_canvas *c, int y) {
    return floor(((y + v->panel.offset) / c->scale - LIST_TOP) / LIST_ROW);
}

int panel_length(const viewer *v, const ui_canvas *c) {
    return canvas_px(c, LIST_TOP + (double)viewer_part_count(v) * LIST_ROW + GAP);
}

static void paint_buttons(const viewer *v, const ui_canvas *c, const button_row *row) {
    const ui_rect heading = place(v, c, MARGIN, row->top - 13, 0, 0);
    if (row->heading)
        font_draw(c, lettering(FAINT), heading.x, heading.y, row->heading);
    for (int i = 0; i < count_of(row); i++) {
        const ui_rect area = button_place(v, c, row, i);
        canvas_fill(c, area, canvas_px(c, 5),
                    command_is_on(v, row->buttons[i].key) ? CHOSEN : TRACK);
        font_draw_centered(c, (text_style){0.92, INK, false}, area, row->buttons[i].label);
    }
}

static void paint_slider(const viewer *v, const ui_canvas *c) {
    const ui_rect area = slider_place(v, c);
    const int middle = area.y + area.height / 2, radius = canvas_px(c, 7), half = canvas_px(c, 2);
    canvas_fill(c, (ui_rect){area.x, middle - half, area.width, 2 * half}, half, TRACK);
    const ui_rect knob = {area.x + (int)(v->section.share * area.width), middle, 0, 0};
    if (v->section.is_on)
        canvas_fill(c, rect_grown(knob, radius), radius, ACCENT);
}

static void paint_part(const viewer *v, const ui_canvas *c, uint32_t part) {
    const ui_rect area = part_place(v, c, part);
    const bool shown = v->object.isolated_parts ? v->parts.isolated[part] : !v->parts.hidden[part];
    const int middle = area.y + area.height / 2, indent = canvas_px(c, CHECK_WIDTH);
    const ui_rect check = {area.x + canvas_px(c, 11), middle, 0, 0};
    if (part == v->parts.chosen)
        canvas_fill(c, area, canvas_px(c, 5), CHOSEN);
    canvas_fill(c, rect_grown(check, canvas_px(c, 7)), canvas_px(c, 3), TRACK);
    if (shown)
        canvas_fill(c, rect_grown(check, canvas_px(c, 4)), canvas_px(c, 2), ACCENT);
    const text_style style = lettering(shown ? INK : FAINT);
    font_draw(c, style, area.x + indent, middle,
              font_shortened(c, style, r3d_mesh_get_info(v->mesh)->parts[part], area.width - indent)
                  .text);
}

void panel_paint(const viewer *v, const ui_canvas *c) {
    canvas_fill(c, v->panel.area, 0, PANEL);
    for (const button_row *row = rows; row < rows_end; row++)
        paint_buttons(v, c, row);
    paint_slider(v, c);
    const uint32_t end =
        (uint32_t)fmin(fmax(row_at(v, c, v->panel.area.height) + 1, 0), viewer_part_count(v));
    for (uint32_t part = (uint32_t)fmax(row_at(v, c, 0), 0); part < end; part++)
        paint_part(v, c, part);
    side_panel_paint_bar(&v->panel, c, FAINT);
}

static void press(viewer *v, const ui_canvas *c, int x, int y) {
    for (const button_row *row = rows; row < rows_end; row++)
        for (int i = 0; i < count_of(row); i++)
            if (rect_contains(button_place(v, c, row, i), x, y))
                command_run(v, row->buttons[i].key);
    if (rect_contains(rect_grown(slider_place(v, c), canvas_px(c, 7)), x, y) && v->mesh) {
        if (!v->section.is_on)
            section_toggle(v, v->section.axis);
        v->section.grip = HELD_BY_SLIDER;
    }
    const double row = row_at(v, c, y);
    if (row < 0 || row >= viewer_part_count(v))
        return;
    if (x < part_place(v, c, 0).x + canvas_px(c, CHECK_WIDTH))
        parts_toggle(v, (uint32_t)row);
    else
        parts_choose(v, (uint32_t)row == v->parts.chosen ? R3D_NONE : (uint32_t)row);
}

bool panel_handle(viewer *v, const ui_canvas *c, const ui_event *e) {
    if (side_panel_scroll(&v->panel, c, e))
        return true;
    const bool is_pressed =
        e->kind == EVENT_PRESS && !e->secondary && rect_contains(v->panel.area, e->x, e->y);
    if (is_pressed)
        press(v, c, e->x, e->y);
    if (v->section.grip != HELD_BY_SLIDER || e->kind > EVENT_RELEASE)
        return is_pressed;
    const ui_rect slider = slider_place(v, c);
    section_move_to(v, (double)(e->x - slider.x) / slider.width);
    v->section.grip = e->kind == EVENT_RELEASE ? NOT_HELD : HELD_BY_SLIDER;
    return true;
}
