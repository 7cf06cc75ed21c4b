/* r3d-configurator: a customer chooses the colours and finishes of a pair of shoes. */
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
    "Usage: r3d-configurator [flags]\n"
    "Opens a window in which to design a pair of shoes. With -o, draws them with no window.\n\n"
    "  --set [SIDE.]PART=LOOK  SIDE is left or right (default: both)\n"
    "                          PART is sole, upper, toe, heel, tongue or laces\n"
    "                          LOOK is RRGGBB, a finish, or RRGGBB:FINISH\n"
    "                          FINISH is cloth, leather or rubber\n"
    "  --turn DEGREES          move the eye round the shoes, to its right\n"
    "  --tilt DEGREES          move the eye up\n"
    "  -o FILE.png             write a picture\n"
    "  --size WxH              its size (default: 1600x1200)\n\n"
    "Example: r3d-configurator --set upper=c62f2f:leather --set left.laces=222326 -o red.png\n";

typedef struct configurator_options {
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

static r3d_status read_style(shoes *s, const char *value, r3d_error *error) {
    const char *rest = value;
    const int side = take_name(&rest, side_names, SIDE_COUNT + 1, '.');
    const int part = take_name(&rest, part_names, PART_COUNT, '=');
    if (part < 0)
        return REFUSE("--set %s: it must start with sole=, upper=, toe=, heel=, tongue= or laces=, "
                      "with left. or right. before that for one shoe",
                      value);
    const char *hex = rest + (*rest == '#');
    const bool has_color = strspn(hex, "0123456789abcdefABCDEF") == 6 && (!hex[6] || hex[6] == ':');
    const uint32_t color = (uint32_t)strtoul(hex, NULL, 16);
    const bool has_finish = !has_color || hex[6];
    rest = has_color && has_finish ? hex + 7 : rest;
    const int finish = take_name(&rest, finish_names, FINISH_COUNT, 0);
    if (has_finish && finish < 0)
        return REFUSE("--set %s: a look is RRGGBB, a finish (cloth, leather or rubber), or "
                      "RRGGBB:FINISH",
                      value);
    shoes_restyle(s, side < 0 ? BOTH : side, part, has_color ? &color : NULL,
                  has_finish ? &finish : NULL);
    return R3D_OK;
}

static r3d_status read_flag(configurator_options *o, shoes *s, const char *flag, const char *value,
                            r3d_error *error) {
    enum { SET, TURN, TILT, OUTPUT, SIZE };
    uint32_t which, spelling;
    if (!read_choice(flag, "--set|--turn|--tilt|-o|--size", &which))
        return REFUSE("there is no flag %s; --help lists them", flag);
    if (!value)
        return REFUSE("%s needs a value", flag);
    if (which == SET)
        return read_style(s, value, error);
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

static bool draw(shoes *s, const configurator_options *o, r3d_renderer *renderer,
                 r3d_error *error) {
    r3d_orbit_rotate(&s->camera, r3d_radians(o->turn), r3d_radians(o->tilt));
    shoes_fit(s, (double)o->width / o->height);
    if (o->output) {
        const r3d_scene scene = shoes_scene(s);
        return !screenshot_save(renderer, &scene, o->width, o->height, o->output, error);
    }
#ifdef NO_WINDOW
    r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "built without SDL2, so it needs -o FILE.png");
    return false;
#else
    return ui_run(s, renderer, error);
#endif
}

/* Returns the exit status. */
static int run(shoes *s, int count, char *const *words, r3d_error *error) {
    configurator_options o = {.width = 1600, .height = 1200};
    for (int i = 0; i < count; i += 2) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            fputs(help, stdout);
            return 0;
        }
        if (read_flag(&o, s, words[i], words[i + 1], error))
            return 2;
    }
    r3d_renderer *renderer = r3d_renderer_create(NULL, error);
    const bool drawn = renderer && draw(s, &o, renderer, error);
    r3d_renderer_destroy(renderer);
    return drawn ? 0 : 1;
}

static int configurator_main(int count, char *const *words) {
    shoes s;
    r3d_error error;
    const int status = shoes_open(&s, &error) ? run(&s, count, words, &error) : 1;
    if (status)
        fprintf(stderr, "r3d-configurator: %s\n", error.message);
    shoes_close(&s);
    return status;
}

int PROGRAM_MAIN(int argc, native_char **argv) {
    return program_run(argc, argv, configurator_main);
}
