#include "ui.h"

#include "panel.h"

#include "common/screenshot.h"
#include "window/font.h"

#include <stdio.h>

static void paint(void *user) {
    ui_state *s = user;
    const ui_canvas *c = window_canvas();
    s->picture = (ui_rect){0, 0, (int)fmax(1, c->width - canvas_px(c, PANEL_WIDTH)), c->height};
    if (s->fitted)
        shoes_fit(s->shoes, (double)s->picture.width / s->picture.height);
    const r3d_scene scene = shoes_scene(s->shoes);
    r3d_backend *backend = window_viewport((ui_viewport){.area = s->picture}, &s->status);
    if (!backend || r3d_render(s->renderer, &scene, backend, &s->status))
        canvas_fill(c, s->picture, 0, 0xffffff);
    panel_paint_label(s, c);
    panel_paint(s, c);

    char title[100];
    const part_style now = selected_style(s);
    snprintf(title, sizeof title, "%s (%s): %s %s - r3d-configurator", part_names[s->part],
             side_names[s->side], panel_color_name(now.color), finish_names[now.finish]);
    window_set_title(title);
}

/* What the window shows, at twice the size. */
static void save(ui_state *s) {
    const r3d_scene scene = shoes_scene(s->shoes);
    const file_name name = screenshot_unused_name("shoes");
    if (!screenshot_save(s->renderer, &scene, 2 * (uint32_t)s->picture.width,
                         2 * (uint32_t)s->picture.height, name.text, &s->status))
        r3d_error_set(&s->status, R3D_OK, "Saved %s in the current folder.", name.text);
}

static void press_control(ui_state *s, control which) {
    if (which.kind == CONTROL_SIDE || which.kind == CONTROL_PART) {
        *(which.kind == CONTROL_SIDE ? &s->side : &s->part) = which.index;
        s->has_label = false;
    }
    if (which.kind == CONTROL_SAVE)
        save(s);
    if (which.kind == CONTROL_COLOR)
        shoes_restyle(s->shoes, s->side, s->part, &swatches[which.index].color, NULL);
    if (which.kind == CONTROL_FINISH)
        shoes_restyle(s->shoes, s->side, s->part, NULL, &which.index);
}

static void choose_part(ui_state *s, int x, int y) {
    shoe_hit found;
    s->has_label = shoes_pick(s->shoes, s->picture.width, s->picture.height, x, y, &found);
    if (!s->has_label)
        return;
    s->side = s->side == BOTH ? BOTH : found.side;
    s->part = found.part;
    s->label_at = found.position;
}

static void handle(void *user, const ui_event *e) {
    ui_state *s = user;
    const orbit_result result =
        orbit_controls_handle(&s->controls, &s->shoes->camera, s->picture, e);
    const int key = e->kind == EVENT_KEY ? e->key : 0;
    if (result == ORBIT_MOVED)
        s->fitted = false;
    else if (result == ORBIT_CLICKED)
        choose_part(s, e->x, e->y);
    else if (e->kind == EVENT_PRESS && !e->secondary)
        press_control(s, panel_control_at(window_canvas(), e->x, e->y));
    else if (key == 'f' || key == 'F')
        s->fitted = true;
    else if (key == 'q' || key == 'Q')
        window_close();
    else
        return;
    window_repaint();
}

bool ui_run(shoes *pair, r3d_renderer *renderer, r3d_error *error) {
    ui_state s = {.shoes = pair, .renderer = renderer, .fitted = true, .side = BOTH, .part = UPPER};
    r3d_error_set(&s.status, R3D_OK, "Click a part to choose it. Drag to turn, scroll to zoom.");
    const window_desc desc = {"r3d-configurator", 1180, 680, 640, PANEL_HEIGHT, paint, handle, &s};
    if (!window_open(&desc, error))
        return false;
    font_open(desc.title);
    window_run();
    r3d_backend_destroy(s.swatch_backend);
    return true;
}
