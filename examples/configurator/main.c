/* r3d-configurator: a customer chooses the colours and finishes of a pair of shoes, or the variant
 * and colours of a model. */
#include "product.h"
#include "shoes.h"
#ifndef NO_WINDOW
#include "ui.h"
#endif

#include "common/program.h"
#include "common/screenshot.h"
#include "common/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(...) r3d_error_set(error, R3D_ERROR_ARGUMENT, __VA_ARGS__)

static const char help[] =
    "Usage: r3d-configurator [MODEL] [flags]\n"
    "Opens a window in which to design a pair of shoes, or the product in a glTF or OBJ file.\n"
    "With -o, draws it with no window.\n\n"
    "  --set [SIDE.]PART=LOOK  SIDE is left or right (default: both)\n"
    "                          PART is sole, upper, toe, heel, tongue or laces\n"
    "                          LOOK is RRGGBB, a finish, or RRGGBB:FINISH\n"
    "                          FINISH is cloth, leather or rubber\n"
    "  --set PART=RRGGBB       paint a part of MODEL\n"
    "  --variant NAME          choose one of MODEL's variants\n"
    "  --turn DEGREES          move the eye to its right\n"
    "  --tilt DEGREES          move the eye up\n"
    "  -o FILE.png             write a picture\n"
    "  --size WxH              its size (default: 1600x1200)\n\n"
    "Example: r3d-configurator --set upper=c62f2f:leather --set left.laces=222326 -o red.png\n";

typedef struct configurator_options {
    shoes *pair; /* one of these two is set */
    product *model;
    const char *output;
    uint32_t width, height;
    double turn, tilt; /* degrees */
} configurator_options;

/* If the text starts with one of the names and then `end`, steps past both. Returns which, or -1.
 */
static int take_name(const char **text, const char *const *names, int count, char end) {
    for (int i = 0; i < count; i++) {
        const size_t length = strlen(names[i]);
        if (strncmp(*text, names[i], length) == 0 && (*text)[length] == end) {
            *text += length + (end != 0);
            return i;
        }
    }
    return -1;
}

static bool take_color(const char *text, uint32_t *color, const char **end) {
    const char *hex = text + (*text == '#');
    *color = (uint32_t)strtoul(hex, NULL, 16);
    *end = hex + strspn(hex, "0123456789abcdefABCDEF");
    return *end == hex + 6;
}

static r3d_status read_style(shoes *s, const char *value, r3d_error *error) {
    const char *rest = value;
    const int side = take_name(&rest, side_names, SIDE_COUNT + 1, '.');
    const int part = take_name(&rest, part_names, PART_COUNT, '=');
    if (part < 0)
        return REFUSE("--set %s: it must start with sole=, upper=, toe=, heel=, tongue= or laces=, "
                      "with left. or right. before that for one shoe",
                      value);
    uint32_t color;
    const char *end;
    const bool has_color = take_color(rest, &color, &end) && (!*end || *end == ':');
    const bool has_finish = !has_color || *end;
    rest = has_color && has_finish ? end + 1 : rest;
    const int finish = take_name(&rest, finish_names, FINISH_COUNT, 0);
    if (has_finish && finish < 0)
        return REFUSE("--set %s: a look is RRGGBB, a finish (cloth, leather or rubber), or "
                      "RRGGBB:FINISH",
                      value);
    shoes_restyle(s, side < 0 ? BOTH : side, part, has_color ? &color : NULL,
                  has_finish ? &finish : NULL);
    return R3D_OK;
}

static r3d_status refuse_name(const char *what, const char *const *names, uint32_t count,
                              r3d_error *error) {
    fprintf(stderr, count ? "The model's %ss are:\n" : "The model has no %ss.\n", what);
    for (uint32_t i = 0; i < count; i++)
        fprintf(stderr, "  %s\n", names[i]);
    return REFUSE("no %s has that name", what);
}

static r3d_status read_paint(product *p, const char *value, r3d_error *error) {
    const r3d_mesh_info *info = r3d_mesh_get_info(p->mesh);
    const char *sign = strrchr(value, '='), *end;
    uint32_t color;
    if (!sign || !take_color(sign + 1, &color, &end) || *end)
        return REFUSE("--set %s: with a model, it must be PART=RRGGBB", value);
    const size_t length = (size_t)(sign - value);
    for (uint32_t i = 0; i < info->part_count; i++)
        if (strncmp(info->parts[i], value, length) == 0 && !info->parts[i][length])
            return product_paint(p, i, color, error);
    return refuse_name("part", info->parts, info->part_count, error);
}

static r3d_status read_variant(product *p, const char *name, r3d_error *error) {
    if (!p)
        return REFUSE("--variant needs a model, before the flags");
    const r3d_mesh_info *info = r3d_mesh_get_info(p->mesh);
    p->object.variant = name;
    return r3d_mesh_find_variant(p->mesh, name) == R3D_NONE
               ? refuse_name("variant", info->variants, info->variant_count, error)
               : R3D_OK;
}

static r3d_status read_flag(configurator_options *o, const char *flag, const char *value,
                            r3d_error *error) {
    enum { SET, VARIANT, TURN, TILT, OUTPUT, SIZE };
    uint32_t which, spelling;
    if (!read_choice(flag, "--set|--variant|--turn|--tilt|-o|--size", &which))
        return REFUSE("there is no flag %s; --help lists them", flag);
    if (!value)
        return REFUSE("%s needs a value", flag);
    if (which == SET)
        return o->model ? read_paint(o->model, value, error) : read_style(o->pair, value, error);
    if (which == VARIANT)
        return read_variant(o->model, value, error);
    if (which == OUTPUT) {
        const char *suffix = strrchr(value, '.');
        o->output = value;
        if (!suffix || !read_choice(suffix, ".png|.PNG", &spelling))
            return REFUSE("-o %s: the name must end in .png", value);
    }
    if (which == SIZE && !read_size(value, &o->width, &o->height))
        return REFUSE("--size %s: it must be WxH, each from 1 to %d", value, R3D_MAX_TARGET_SIZE);
    if ((which == TURN || which == TILT) &&
        !read_number(value, which == TURN ? &o->turn : &o->tilt))
        return REFUSE("%s is not an angle", value);
    return R3D_OK;
}

static bool draw(const configurator_options *o, r3d_renderer *renderer, r3d_error *error) {
    showpiece *s = o->model ? &o->model->shown : &o->pair->shown;
    r3d_orbit_rotate(&s->camera, r3d_radians(o->turn), r3d_radians(o->tilt));
    s->fit(s, (double)o->width / o->height);
    if (o->output) {
        const r3d_scene scene = s->scene(s);
        return !screenshot_save(renderer, &scene, o->width, o->height, o->output, error);
    }
#ifdef NO_WINDOW
    r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "built without SDL2, so it needs -o FILE.png");
    return false;
#else
    return ui_run(s, o->model ? &product_panel : &shoes_panel, renderer, error);
#endif
}

/* Returns the exit status. */
static int run(shoes *pair, product *model, int count, char *const *words, r3d_error *error) {
    configurator_options o = {.pair = pair, .model = model, .width = 1600, .height = 1200};
    for (int i = 0; i < count; i += 2) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            fputs(help, stdout);
            return 0;
        }
        if (read_flag(&o, words[i], words[i + 1], error))
            return 2;
    }
    r3d_renderer *renderer = r3d_renderer_create(NULL, error);
    const bool drawn = renderer && draw(&o, renderer, error);
    r3d_renderer_destroy(renderer);
    return drawn ? 0 : 1;
}

static int run_shoes(int count, char *const *words, r3d_error *error) {
    shoes pair;
    const int status = shoes_open(&pair, error) ? run(&pair, NULL, count, words, error) : 1;
    shoes_close(&pair);
    return status;
}

static int run_product(int count, char *const *words, r3d_error *error) {
    product model;
    const r3d_mesh_info *info =
        product_open(&model, words[0], error) ? r3d_mesh_get_info(model.mesh) : NULL;
    for (uint32_t i = 0; info && i < info->warning_count; i++)
        fprintf(stderr, "r3d-configurator: warning: %s\n", info->warnings[i]);
    const int status = info ? run(NULL, &model, count - 1, words + 1, error) : 1;
    product_close(&model);
    return status;
}

static int configurator_main(int count, char *const *words) {
    r3d_error error;
    const int status =
        (count && words[0][0] != '-' ? run_product : run_shoes)(count, words, &error);
    if (status)
        fprintf(stderr, "r3d-configurator: %s\n", error.message);
    return status;
}

int PROGRAM_MAIN(int argc, native_char **argv) {
    return program_run(argc, argv, configurator_main);
}
