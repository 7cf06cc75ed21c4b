#include "paint.h"

#include "aids.h"
#include "commands.h"
#include "panel.h"
#include "theme.h"

#include <stdio.h>

/* A frame that moves should take no longer. */
#define SMOOTH_MS 30.0
enum { MOST_SHRINK = 4 };

static int at_least_1(int size) { return size > 1 ? size : 1; }

/* The status bar's text, with room left for the hint. */
static ui_rect status_area(const ui_canvas *c, int top) {
    return (ui_rect){canvas_px(c, 12), top + canvas_px(c, 5), c->width - canvas_px(c, 92), 0};
}

void viewer_lay_out(viewer *v) {
    const ui_canvas *c = window_canvas();
    const int lines =
        v->status.code ? font_wrap(c, lettering(INK), status_area(c, 0), v->status.message, false)
                       : canvas_px(c, 20);
    const int full = canvas_px(c, PANEL_WIDTH),
              aside = v->shows_panel && c->width > 2 * full ? full : 0;
    v->view.area = (ui_rect){0, 0, at_least_1(c->width - aside),
                             at_least_1(c->height - lines - canvas_px(c, 10))};
    side_panel_place(&v->panel, (ui_rect){v->view.area.width, 0, aside, v->view.area.height},
                     panel_length(v, c));
    if (v->fitted)
        v->scene.camera =
            r3d_camera_fit(&v->scene, (double)v->view.area.width / v->view.area.height);
}

/* In two columns, and smaller if the window is. */
static void paint_help(const ui_canvas *whole, int height) {
    enum { COLUMN = 280, ROW = 22, MARGIN = 24, HEADING = 40 };
    int count = 0;
    while (viewer_help[count].input)
        count++;
    const int rows = (count + 1) / 2, across = 2 * COLUMN + MARGIN,
              down = rows * ROW + HEADING + MARGIN;
    ui_canvas c = *whole;
    c.scale = fmin(c.scale, fmin((double)c.width / across, (double)height / down));
    const ui_rect card = {(c.width - canvas_px(&c, across)) / 2, (height - canvas_px(&c, down)) / 2,
                          canvas_px(&c, across), canvas_px(&c, down)};
    canvas_fill(&c, card, canvas_px(&c, 10), CARD);
    font_draw(&c, (text_style){1.3, 0xffffff, true}, card.x + canvas_px(&c, MARGIN),
              card.y + canvas_px(&c, MARGIN + 4), "Mouse and keys");
    for (int i = 0; i < count; i++) {
        const int column = i / rows, row = i % rows;
        const int x = card.x + canvas_px(&c, MARGIN + column * COLUMN),
                  y = card.y + canvas_px(&c, HEADING + MARGIN - 2 + row * ROW);
        font_draw(&c, lettering(ACCENT), x, y, viewer_help[i].input);
        font_draw(&c, lettering(INK), x + canvas_px(&c, column ? 80 : 100), y,
                  viewer_help[i].effect);
    }
}

static void paint_status(const viewer *v, const ui_canvas *c) {
    const int top = v->view.area.height, middle = top + canvas_px(c, 15);
    canvas_fill(c, (ui_rect){0, top, c->width, c->height - top}, 0, v->status.code ? ALARM : BAR);
    font_wrap(c, lettering(INK), status_area(c, top), v->status.message, true);
    font_draw(c, lettering(v->status.code ? INK : FAINT), c->width - canvas_px(c, 62), middle,
              "H: help");
    if (v->loader) {
        canvas_fill(c, (ui_rect){0, top, c->width, canvas_px(c, 4)}, 0, TRACK);
        canvas_fill(c, (ui_rect){0, top, c->width * v->percent / 100, canvas_px(c, 4)}, 0, ACCENT);
    }
}

static label_text tape_reading(const viewer *v) {
    label_text reading;
    snprintf(reading.text, sizeof reading.text, "%.5g",
             r3d_vec3_length(r3d_vec3_sub(v->tape.ends[1], v->tape.ends[0])));
    return reading;
}

static void paint_reading(const viewer *v, const ui_canvas *c) {
    r3d_vec3 at;
    if (!viewer_project(v, r3d_vec3_scale(r3d_vec3_add(v->tape.ends[0], v->tape.ends[1]), 0.5),
                        &at) ||
        fabs(at.x) > c->width || fabs(at.y) > c->height)
        return;
    const int width = font_width(c, lettering(INK), tape_reading(v).text) + canvas_px(c, 16),
              height = canvas_px(c, 22);
    const ui_rect tag = {(int)at.x - width / 2, (int)at.y - height * 3 / 2, width, height};
    canvas_fill(c, tag, height / 2, CARD);
    font_draw_centered(c, lettering(INK), tag, tape_reading(v).text);
}

static void set_title(const viewer *v, bool is_draft) {
    const r3d_mesh_info *info = r3d_mesh_get_info(v->mesh);
    const label_text reading = tape_reading(v);
    const char *subject = v->tape.count == 2            ? reading.text
                          : v->parts.chosen != R3D_NONE ? info->parts[v->parts.chosen]
                                                        : NULL;
    char title[1000];
    snprintf(title, sizeof title, "%.200s%s%.200s - %lu triangles - %.1f ms%s - %s%s - r3d-view",
             info ? v->name.message : "No model", subject ? ": " : "", subject ? subject : "",
             info ? (unsigned long)info->triangle_count : 0,
             r3d_renderer_stats(v->renderer).total_ms, is_draft ? ", draft" : "",
             window_backend_name(v->view.backend), viewer_is_native(v) ? " native" : "");
    window_set_title(title);
}

/* Level 1 goes without anti-aliasing, the studio's maps and dashes. Each further one has larger
 * pixels too. Only a picture on the canvas can be enlarged or painted over. */
static bool paint_picture(viewer *v, int level) {
    viewer_lay_out(v);
    ui_viewport view = v->view;
    view.backend =
        v->shows_help && !window_is_on_canvas(view.backend) ? WINDOW_MEMORY : view.backend;
    const int shrink = window_is_on_canvas(view.backend) ? at_least_1(level) : 1;
    r3d_scene scene = aids_scene(v, window_canvas()->scale / shrink);
    if (level) {
        view.samples = 1;
        view.area.width = (view.area.width + shrink - 1) / shrink;
        view.area.height = (view.area.height + shrink - 1) / shrink;
        scene.shadows = scene.occlusion = scene.ground_shadow = 0;
        scene.dashes_hidden_edges = false;
    }
    r3d_backend *backend = window_viewport(view, &v->status);
    if (!backend || r3d_render(v->renderer, &scene, backend, &v->status))
        return false;
    if (shrink > 1)
        canvas_enlarge(window_canvas(), v->view.area, shrink);
    return true;
}

/* Learns from a frame which level the next that moves should have. */
static void choose_level(viewer_draft *draft, int level, double ms) {
    if (level == 0)
        draft->level = ms > SMOOTH_MS ? at_least_1(draft->level) : 0;
    else if (ms > SMOOTH_MS && level < MOST_SHRINK)
        draft->level = level + 1;
    else if (ms < SMOOTH_MS / 4 && level > 1)
        draft->level = level - 1;
}

void viewer_paint(void *user) {
    viewer *v = user;
    const ui_canvas *c = window_canvas();
    const int level = v->draft.ticks_left ? v->draft.level : 0;
    if (!paint_picture(v, level)) {
        /* The status now holds the error. The memory backend asks the least of the system. */
        v->view.backend = WINDOW_MEMORY;
        if (!paint_picture(v, level))
            canvas_fill(c, v->view.area, 0, PANEL);
    }
    choose_level(&v->draft, level, r3d_renderer_stats(v->renderer).total_ms);
    if (!v->mesh && !v->loader)
        font_draw_centered(c, (text_style){1.5, FAINT, false}, v->view.area,
                           "Drop a glTF, OBJ, STL, PLY or 3MF file here");
    if (v->tape.count == 2)
        paint_reading(v, c);
    if (v->panel.area.width)
        panel_paint(v, c);
    if (v->shows_help)
        paint_help(c, v->view.area.height);
    paint_status(v, c);
    set_title(v, level > 0);
}
