/* The controls of the pair of shoes. */
#include "shoes.h"
#include "ui.h"
#include "widgets.h"

#include <stdio.h>

static const ui_grid sides = {"Shoe", SIDE_COUNT + 1, 3, 92, 30, 6};
static const ui_grid parts = {"Part", PART_COUNT, 3, 162, 30, 6};
static const ui_grid colors = {"Colour", SWATCH_COUNT, 6, 270, 34, 12};
static const ui_grid finishes = {"Finish", FINISH_COUNT, 3, 440, 74, 12};

static shoes *shoes_of(const ui_state *s) { return (shoes *)s->shown; }

/* A close-up of the toe cap, in that finish. */
static void paint_finish(ui_state *s, const ui_canvas *c, ui_rect area, part_style choice,
                         bool chosen) {
    const ui_rect caption = {area.x, area.y + canvas_px(c, 56), area.width, canvas_px(c, 20)};
    font_draw_centered(c, (text_style){1, chosen ? INK : GREY, false}, caption,
                       capitalized(finish_names[choice.finish], "").text);
    area.height = canvas_px(c, 50);
    if (chosen)
        paint_ring(c, area, 0);
    const r3d_override all = {R3D_ANY, R3D_ANY, shoes_material(shoes_of(s), choice)};
    r3d_scene scene = s->shown->scene(s->shown);
    scene.objects =
        &(r3d_object){.mesh = shoes_of(s)->shoe, .overrides = &all, .override_count = 1};
    scene.object_count = 1;
    scene.shadows = scene.occlusion = scene.ground_shadow = 0;
    scene.camera = (r3d_camera){.eye = {45, 55, -0.5},
                                .target = {25.2, 5.6, -0.5},
                                .up = {-1, 0, 0},
                                .projection = R3D_ORTHOGRAPHIC,
                                .height = 1.9};
    r3d_backend *backend = canvas_backend(c, area, 0, &s->swatch_backend, &s->status);
    if (backend)
        r3d_render(s->renderer, &scene, backend, &s->status);
}

static void paint_chips(const ui_canvas *c, const ui_grid *grid, const char *const *names,
                        int chosen) {
    paint_grid_title(c, grid, "");
    for (int i = 0; i < grid->count; i++)
        paint_chip(c, grid_cell(c, grid, i), names[i], i == chosen);
}

static void paint(ui_state *s, const ui_canvas *c) {
    const part_style now = shoes_of(s)->styles[s->side == BOTH ? RIGHT : s->side][s->part];
    paint_paper(s, c, "Design your pair");
    paint_chips(c, &sides, side_names, s->side);
    paint_chips(c, &parts, part_names, s->part);
    paint_grid_title(c, &colors, swatch_name(now.color));
    paint_swatches(c, &colors, now.color);
    paint_grid_title(c, &finishes, "");
    for (int i = 0; i < FINISH_COUNT; i++)
        paint_finish(s, c, grid_cell(c, &finishes, i), (part_style){now.color, i}, i == now.finish);

    char title[100];
    snprintf(title, sizeof title, "%s (%s): %s %s - r3d-configurator", part_names[s->part],
             side_names[s->side], swatch_name(now.color), finish_names[now.finish]);
    window_set_title(title);
}

static void press(ui_state *s, const ui_canvas *c, int x, int y) {
    const int side = grid_cell_at(c, &sides, x, y), part = grid_cell_at(c, &parts, x, y);
    const int color = grid_cell_at(c, &colors, x, y), finish = grid_cell_at(c, &finishes, x, y);
    if (side >= 0 || part >= 0)
        *s->label.text = 0;
    s->side = side >= 0 ? side : s->side;
    s->part = part >= 0 ? part : s->part;
    if (color >= 0 || finish >= 0)
        shoes_restyle(shoes_of(s), s->side, s->part, color >= 0 ? &swatches[color].color : NULL,
                      finish >= 0 ? &finish : NULL);
}

static void choose(ui_state *s, int x, int y) {
    shoe_hit found;
    if (!shoes_pick(shoes_of(s), s->picture.width, s->picture.height, x, y, &found))
        return;
    s->side = s->side == BOTH ? BOTH : found.side;
    s->part = found.part;
    s->label = s->side == BOTH ? capitalized(part_names[s->part], "")
                               : capitalized(side_names[s->side], part_names[s->part]);
    s->label_at = found.position;
}

const ui_panel shoes_panel = {BOTH, UPPER, paint, press, choose};
