#include "ui.h"

#include "widgets.h"

#include "common/screenshot.h"

#include <stdlib.h>

/* In a small window the panel shrinks this far, and beyond that it scrolls. */
#define LEAST_SCALE 0.8

static bool lay_out(ui_state *s, const ui_canvas *c) {
    const double fits = fmin((double)c->height / PANEL_HEIGHT, c->width / 2.0 / PANEL_WIDTH);
    ui_canvas paper = {.scale = fmax(fmin(fits, c->scale), LEAST_SCALE * c->scale)};
    paper.width = canvas_px(&paper, PANEL_WIDTH);
    paper.height = (int)fmax(canvas_px(&paper, PANEL_HEIGHT), c->height);
    paper.pixels =
        realloc(s->paper.pixels, (size_t)paper.width * (size_t)paper.height * sizeof *paper.pixels);
    if (!paper.pixels)
        return false;
    s->paper = paper;
    s->picture = (ui_rect){0, 0, (int)fmax(1, c->width - paper.width), c->height};
    side_panel_place(&s->place,
                     (ui_rect){s->picture.width, 0, c->width - s->picture.width, c->height},
                     paper.height);
    return true;
}

static void paint_panel(ui_state *s, const ui_canvas *c) {
    const ui_rect area = s->place.area;
    s->panel->paint(s, &s->paper);
    for (ptrdiff_t y = 0; y < area.height; y++)
        memcpy(c->pixels + y * c->width + area.x,
               s->paper.pixels + (y + s->place.offset) * s->paper.width,
               (size_t)area.width * sizeof *c->pixels);
    side_panel_paint_bar(&s->place, c, GREY);
}

static bool draw_picture(ui_state *s, const r3d_scene *scene) {
    r3d_backend *backend =
        window_viewport((ui_viewport){.area = s->picture, .backend = s->backend}, &s->status);
    return backend && !r3d_render(s->renderer, scene, backend, &s->status);
}

static void paint(void *user) {
    ui_state *s = user;
    const ui_canvas *c = window_canvas();
    if (!lay_out(s, c))
        return;
    if (s->fitted)
        s->shown->fit(s->shown, (double)s->picture.width / s->picture.height);
    const r3d_scene scene = s->shown->scene(s->shown);
    bool is_drawn = draw_picture(s, &scene);
    if (!is_drawn && s->backend != WINDOW_MEMORY) { /* the status says why */
        s->backend = WINDOW_MEMORY;
        is_drawn = draw_picture(s, &scene);
    }
    if (!is_drawn)
        canvas_fill(c, s->picture, 0, 0xffffff);
    paint_label(s, c);
    paint_panel(s, c);
}

/* What the window shows, at twice the size. */
static void save(ui_state *s) {
    const r3d_scene scene = s->shown->scene(s->shown);
    const file_name name = screenshot_unused_name(s->shown->stem);
    if (!screenshot_save(s->renderer, &scene, 2 * (uint32_t)s->picture.width,
                         2 * (uint32_t)s->picture.height, name.text, &s->status))
        r3d_error_set(&s->status, R3D_OK, "Saved %s in the current folder.", name.text);
}

static void press(ui_state *s, int x, int y) {
    x -= s->place.area.x;
    y += s->place.offset;
    if (grid_cell_at(&s->paper, &save_button, x, y) == 0)
        save(s);
    else
        s->panel->press(s, &s->paper, x, y);
}

static void choose_part(ui_state *s, int x, int y) {
    *s->label.text = 0;
    s->panel->choose(s, x, y);
}

static void switch_backend(ui_state *s) {
    s->backend = s->backend == WINDOW_MEMORY ? WINDOW_GLES : WINDOW_MEMORY;
    r3d_error_set(&s->status, R3D_OK, "Backend: %s.", window_backend_name(s->backend));
}

static void handle(void *user, const ui_event *e) {
    ui_state *s = user;
    if (side_panel_scroll(&s->place, window_canvas(), e)) {
        window_repaint();
        return;
    }
    const orbit_result result =
        orbit_controls_handle(&s->controls, &s->shown->camera, s->picture, e);
    const int key = e->kind == EVENT_KEY ? e->key : 0;
    if (result == ORBIT_MOVED)
        s->fitted = false;
    else if (result == ORBIT_CLICKED)
        choose_part(s, e->x, e->y);
    else if (e->kind == EVENT_PRESS && !e->secondary)
        press(s, e->x, e->y);
    else if (key == 'f' || key == 'F')
        s->fitted = true;
    else if (key == 'b' || key == 'B')
        switch_backend(s);
    else if (key == 'q' || key == 'Q')
        window_close();
    else
        return;
    window_repaint();
}

bool ui_run(showpiece *shown, const ui_panel *panel, r3d_renderer *renderer, r3d_error *error) {
    ui_state s = {.shown = shown,
                  .panel = panel,
                  .renderer = renderer,
                  .fitted = true,
                  .side = panel->first_side,
                  .part = panel->first_part};
    r3d_error_set(&s.status, R3D_OK, "Click a part to choose it. Drag to turn, scroll to zoom.");
    const window_desc desc = {"r3d-configurator", 1180, 680, 420, 260, paint, handle, &s};
    if (!window_open(&desc, error))
        return false;
    font_open(desc.title);
    window_run();
    r3d_backend_destroy(s.swatch_backend);
    free(s.paper.pixels);
    return true;
}
