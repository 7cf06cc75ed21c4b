/* The controls of a product from a file. */
#include "product.h"
#include "ui.h"
#include "widgets.h"

#include <stdio.h>

enum { MOST_CHIPS = 10, NO_PART = -1 };

static const ui_grid colors = {"Colour", SWATCH_COUNT, 6, 316, 34, 12};
static const ui_grid own_color = {"", 1, 1, 460, 30, 0};

static product *product_of(const ui_state *s) { return (product *)s->shown; }
static const r3d_mesh_info *info_of(const ui_state *s) {
    return r3d_mesh_get_info(product_of(s)->mesh);
}

/* The choices are the file's own materials, and then its variants. If they need more than one page,
 * each page ends with a chip that turns it. */
typedef struct variant_page {
    ui_grid grid;
    int first, count, pages;
} variant_page;

static variant_page page_of(const ui_state *s) {
    const int choices = (int)info_of(s)->variant_count + 1;
    const int each = choices > MOST_CHIPS ? MOST_CHIPS - 1 : MOST_CHIPS, first = s->page * each;
    const int count = choices - first < each ? choices - first : each;
    return (variant_page){{"Variant", count + (choices > each), 2, 92, 30, 6},
                          first,
                          count,
                          (choices + each - 1) / each};
}

static uint32_t chosen_variant(const ui_state *s) {
    const product *p = product_of(s);
    return p->object.variant ? r3d_mesh_find_variant(p->mesh, p->object.variant) + 1 : 0;
}

static const char *variant_name(const ui_state *s, uint32_t choice) {
    return choice ? info_of(s)->variants[choice - 1] : "default";
}

static void paint(ui_state *s, const ui_canvas *c) {
    const variant_page page = page_of(s);
    const uint32_t variant = chosen_variant(s);
    const char *part = s->part == NO_PART ? "" : info_of(s)->parts[s->part];
    const uint32_t color = s->part == NO_PART ? UNPAINTED : product_of(s)->colors[s->part];
    paint_paper(s, c, "Design your own");
    paint_grid_title(c, &page.grid, page.grid.count > 1 ? "" : "the file has no others");
    for (int i = 0; i < page.grid.count; i++)
        paint_chip(c, grid_cell(c, &page.grid, i),
                   i < page.count ? variant_name(s, (uint32_t)(page.first + i)) : "More...",
                   i < page.count && (uint32_t)(page.first + i) == variant);
    paint_grid_title(c, &colors, s->part == NO_PART ? "click a part first" : part);
    paint_swatches(c, &colors, color);
    paint_chip(c, grid_cell(c, &own_color, 0), "Its own colour", color == UNPAINTED);

    char title[300];
    snprintf(title, sizeof title, "%.120s%s%.120s%s%s - r3d-configurator", variant_name(s, variant),
             *part ? ", " : "", part, color == UNPAINTED ? "" : ": ",
             color == UNPAINTED ? "" : swatch_name(color));
    window_set_title(title);
}

static void press(ui_state *s, const ui_canvas *c, int x, int y) {
    product *p = product_of(s);
    const variant_page page = page_of(s);
    const int chip = grid_cell_at(c, &page.grid, x, y), color = grid_cell_at(c, &colors, x, y);
    if (chip == page.count)
        s->page = (s->page + 1) % page.pages;
    else if (chip >= 0)
        p->object.variant = page.first + chip ? info_of(s)->variants[page.first + chip - 1] : NULL;
    else if (s->part != NO_PART && (color >= 0 || grid_cell_at(c, &own_color, x, y) == 0))
        (void)product_paint(p, (uint32_t)s->part, color >= 0 ? swatches[color].color : UNPAINTED,
                            &s->status);
}

static void choose(ui_state *s, int x, int y) {
    const r3d_scene scene = s->shown->scene(s->shown);
    r3d_hit hit;
    if (r3d_pick(&scene, (uint32_t)s->picture.width, (uint32_t)s->picture.height, x + 0.5, y + 0.5,
                 &hit, NULL) ||
        !hit.found)
        return;
    s->part = (int)hit.part;
    s->label = capitalized(info_of(s)->parts[hit.part], "");
    s->label_at = hit.position;
}

const ui_panel product_panel = {0, NO_PART, paint, press, choose};
