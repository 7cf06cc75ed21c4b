#include "paint.h"

#include "window/font.h"

#include <stdio.h>

enum { BAR = 0x1b1e24, PANEL = 0x22262d, ALARM = 0x8c2a2a, ACCENT = 0x4c9be8, TRACK = 0x3a404a };
static const text_style plain = {1, 0xe4e7ec, false}, faint = {1, 0x9aa3b0, false};
static const text_style heading = {1.3, 0xffffff, true};

const help_line viewer_help[] = {
    {"Drag, arrows", "Turn"},
    {"Right drag", "Pan (or hold Shift)"},
    {"Wheel, + -", "Zoom"},
    {"Click", "Name a part"},
    {"Drop a file", "Open it"},
    {"F", "Fit"},
    {"P", "Projection"},
    {"M", "Drawing mode"},
    {"S", "Shading"},
    {"V", "Material variant"},
    {"U", "Up axis: y or z"},
    {"B", "Backend"},
#ifdef _WIN32
    {"N", "Native primitives"},
#endif
    {"C", "Save a screenshot"},
    {"H, F1", "Help"},
    {"Esc", "Stop loading"},
    {"Q", "Quit"},
    {NULL, NULL},
};

const char *viewer_backend_name(ui_viewport view) {
    static const char *const names[3][2] = {
        {"memory", "memory"}, {"GDI", "GDI native"}, {"Direct2D", "Direct2D native"}};
    return names[view.backend][view.native];
}

static int at_least_1(int size) { return size > 1 ? size : 1; }

/* The status bar's text, with room left for the hint. */
static ui_rect status_area(const ui_canvas *c, int top) {
    return (ui_rect){canvas_px(c, 12), top + canvas_px(c, 5), c->width - canvas_px(c, 92), 0};
}

void viewer_lay_out(viewer *v) {
    const ui_canvas *c = window_canvas();
    const int lines = v->status.code
                          ? font_wrap(c, plain, status_area(c, 0), v->status.message, false)
                          : canvas_px(c, 20);
    v->view.area = (ui_rect){0, 0, at_least_1(c->width - (v->shows_help ? canvas_px(c, 290) : 0)),
                             at_least_1(c->height - lines - canvas_px(c, 10))};
    if (v->fitted)
        v->scene.camera =
            r3d_camera_fit(&v->scene, (double)v->view.area.width / v->view.area.height);
}

static void paint_help(const ui_canvas *c, ui_rect area) {
    canvas_fill(c, area, 0, PANEL);
    const int left = area.x + canvas_px(c, 20);
    font_draw(c, heading, left, canvas_px(c, 28), "Mouse and keys");
    int y = canvas_px(c, 62);
    for (const help_line *line = viewer_help; line->input; line++, y += canvas_px(c, 22)) {
        font_draw(c, (text_style){1, ACCENT, false}, left, y, line->input);
        font_draw(c, plain, left + canvas_px(c, 110), y, line->effect);
    }
}

static void paint_status(const viewer *v, const ui_canvas *c) {
    const int top = v->view.area.height, middle = top + canvas_px(c, 15);
    canvas_fill(c, (ui_rect){0, top, c->width, c->height - top}, 0, v->status.code ? ALARM : BAR);
    font_wrap(c, plain, status_area(c, top), v->status.message, true);
    font_draw(c, v->status.code ? plain : faint, c->width - canvas_px(c, 62), middle, "H: help");
    if (v->loader) {
        canvas_fill(c, (ui_rect){0, top, c->width, canvas_px(c, 4)}, 0, TRACK);
        canvas_fill(c, (ui_rect){0, top, c->width * v->percent / 100, canvas_px(c, 4)}, 0, ACCENT);
    }
}

static void set_title(const viewer *v) {
    const r3d_stats stats = r3d_renderer_stats(v->renderer);
    char title[1000];
    snprintf(title, sizeof title, "%.200s%s%.200s - %lu triangles - %.1f ms - %s - r3d-view",
             v->mesh ? v->name.message : "No model", v->picked ? ": " : "",
             v->picked ? v->picked : "",
             v->mesh ? (unsigned long)r3d_mesh_get_info(v->mesh)->triangle_count : 0,
             stats.total_ms, viewer_backend_name(v->view));
    window_set_title(title);
}

static bool paint_picture(viewer *v) {
    viewer_lay_out(v);
    r3d_backend *backend = window_viewport(v->view, &v->status);
    return backend && !r3d_render(v->renderer, &v->scene, backend, &v->status);
}

void viewer_paint(void *user) {
    viewer *v = user;
    const ui_canvas *c = window_canvas();
    if (!paint_picture(v)) {
        /* The status now holds the error. The memory backend asks the least of the system. */
        v->view.backend = WINDOW_MEMORY;
        if (!paint_picture(v))
            canvas_fill(c, v->view.area, 0, PANEL);
    }
    const ui_rect picture = v->view.area;
    if (!v->mesh && !v->loader)
        font_draw_centered(c, (text_style){1.5, faint.color, false}, picture,
                           "Drop a glTF, OBJ, STL, PLY or 3MF file here");
    if (v->shows_help)
        paint_help(c, (ui_rect){picture.width, 0, c->width - picture.width, picture.height});
    paint_status(v, c);
    set_title(v);
}
