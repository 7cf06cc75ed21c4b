#include "side_panel.h"

/* At 96 DPI. */
enum { BAR_WIDTH = 5, BAR_GRIP = 12, SHORTEST_THUMB = 24, WHEEL_STEP = 48 };

static int hidden_length(const side_panel *panel) {
    return panel->length > panel->area.height ? panel->length - panel->area.height : 0;
}

static void scroll_to(side_panel *panel, double offset) {
    panel->offset = (int)fmax(0, fmin(offset, hidden_length(panel)));
}

static int thumb_length(const side_panel *panel, const ui_canvas *c) {
    const double height = panel->area.height;
    return (int)fmin(fmax(height * height / panel->length, canvas_px(c, SHORTEST_THUMB)),
                     height - 1);
}

void side_panel_place(side_panel *panel, ui_rect area, int length) {
    panel->area = area;
    panel->length = length;
    scroll_to(panel, panel->offset);
}

bool side_panel_scroll(side_panel *panel, const ui_canvas *c, const ui_event *e) {
    const ui_rect area = panel->area;
    const bool inside = rect_contains(area, e->x, e->y) && hidden_length(panel);
    if (e->kind == EVENT_WHEEL && inside) {
        scroll_to(panel, panel->offset - e->steps * canvas_px(c, WHEEL_STEP));
        return true;
    }
    if (e->kind == EVENT_PRESS)
        panel->holds_bar = inside && e->x >= area.x + area.width - canvas_px(c, BAR_GRIP);
    if (!panel->holds_bar || e->kind > EVENT_RELEASE)
        return false;
    const int thumb = thumb_length(panel, c);
    scroll_to(panel, (e->y - area.y - thumb / 2.0) / (area.height - thumb) * hidden_length(panel));
    panel->holds_bar = e->kind != EVENT_RELEASE;
    return true;
}

void side_panel_paint_bar(const side_panel *panel, const ui_canvas *c, uint32_t color) {
    if (!hidden_length(panel))
        return;
    const ui_rect area = panel->area;
    const int thumb = thumb_length(panel, c), width = canvas_px(c, BAR_WIDTH);
    const double share = (double)panel->offset / hidden_length(panel);
    canvas_fill(c,
                (ui_rect){area.x + area.width - width - canvas_px(c, 2),
                          area.y + (int)(share * (area.height - thumb)), width, thumb},
                width / 2, color);
}
