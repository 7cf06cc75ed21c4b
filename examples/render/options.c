#include "options.h"

#include "names.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(number) #number
#define UP_TO(limit) "from 1 to " TEXT(limit)
#define MAX_FRAMES 1000000
#define MAX_MEGABYTES 1000000000
#define WRONG(...) r3d_error_set(error, R3D_ERROR_ARGUMENT, __VA_ARGS__)

/* A slate blue of middling brightness, against which white, grey and black all stand out. */
#define DEFAULT_BACKGROUND 0x566A86

static bool set_output(render_options *o, const char *value) {
    o->output = value;
    o->out_dir = NULL;
    return *value;
}

static bool set_out_dir(render_options *o, const char *value) {
    o->out_dir = value;
    o->output = NULL;
    return *value;
}

static bool set_root(render_options *o, const char *value) {
    o->root = value;
    return *value;
}

static bool set_size(render_options *o, const char *value) {
    return read_size(value, &o->width, &o->height);
}

static bool set_eye(render_options *o, const char *value) {
    o->view = VIEW_FROM_EYE;
    return read_vector(value, &o->eye);
}

static bool set_target(render_options *o, const char *value) {
    o->has_target = true;
    return read_vector(value, &o->target);
}

static bool set_fov(render_options *o, const char *value) {
    double *degrees = &o->style.camera.fov_degrees;
    return read_number(value, degrees) && *degrees > 0 && *degrees < 180;
}

static bool set_light(render_options *o, const char *value) {
    o->has_light = true;
    return read_vector(value, &o->light) && r3d_vec3_length(o->light) > 0;
}

static bool set_ambient(render_options *o, const char *value) {
    double strength;
    if (!read_number(value, &strength) || strength < 0 || strength > 100)
        return false;
    o->has_ambient = true;
    o->ambient = (float)strength;
    return true;
}

static bool set_background(render_options *o, const char *value) {
    const bool none = strcmp(value, "none") == 0;
    o->style.background_transparency = none ? 1.0f : 0.0f;
    o->style.background = r3d_color_hex(DEFAULT_BACKGROUND);
    return none || read_color(value, &o->style.background);
}

static bool add_paint(render_options *o, const char *value) {
    const char *sign = strrchr(value, '=');
    render_paint *paint = &o->paints[o->paint_count++];
    *paint = (render_paint){.name = value, .name_length = sign ? (size_t)(sign - value) : 0};
    return sign && read_color(sign + 1, &paint->color);
}

static bool add_hidden(render_options *o, const char *value) {
    o->hidden[o->hidden_count++] = value;
    return true;
}

static bool set_threads(render_options *o, const char *value) {
    return read_count(value, R3D_MAX_THREADS, &o->renderer.threads.count);
}

static bool set_max_memory(render_options *o, const char *value) {
    return read_count(value, MAX_MEGABYTES, &o->max_megabytes);
}

static bool set_turntable(render_options *o, const char *value) {
    return read_count(value, MAX_FRAMES, &o->turntable_frames);
}

static bool set_bench(render_options *o, const char *value) {
    o->action = ACTION_BENCH;
    return read_count(value, MAX_FRAMES, &o->bench_frames);
}

static void pick_format(render_options *o, uint32_t i) { o->format = (render_format)i; }
static void pick_backend(render_options *o, uint32_t i) { o->backend = (render_backend)i; }
static void pick_view(render_options *o, uint32_t i) { o->view = (render_view)i; }
static void pick_up(render_options *o, uint32_t i) { o->up = i ? UP_Z : UP_Y; }
static void pick_aa(render_options *o, uint32_t i) { o->samples = i ? 4 : 1; }
static void pick_shading(render_options *o, uint32_t i) { o->style.shading = (r3d_shading)i; }
static void pick_mode(render_options *o, uint32_t i) { o->style.mode = (r3d_mode)i; }
static void pick_cull(render_options *o, uint32_t i) { o->style.cull = (r3d_cull)i; }
static void pick_order(render_options *o, uint32_t i) { o->style.order = (r3d_order)i; }
static void pick_simd(render_options *o, uint32_t i) { o->renderer.simd = (r3d_simd)i; }

typedef struct flag {
    const char *name;
    const char *wants; /* for `pick`, the choices in the order of their enum */
    bool (*set)(render_options *options, const char *value);
    void (*pick)(render_options *options, uint32_t place);
} flag;

static const flag flags[] = {
    {"-o", "a file name, or - for standard output", set_output, NULL},
    {"--out-dir", "a folder", set_out_dir, NULL},
    {"--root", "a folder", set_root, NULL},
    {"--size", "WIDTHxHEIGHT, each " UP_TO(R3D_MAX_TARGET_SIZE), set_size, NULL},
    {"--eye", "three finite numbers, as X,Y,Z", set_eye, NULL},
    {"--target", "three finite numbers, as X,Y,Z", set_target, NULL},
    {"--fov", "an angle above 0 and below 180 degrees", set_fov, NULL},
    {"--light", "a direction as X,Y,Z, finite and not all zero", set_light, NULL},
    {"--ambient", "a number from 0 to 100, such as 0.2", set_ambient, NULL},
    {"--background", "a colour as RRGGBB, or none", set_background, NULL},
    {"--material", "NAME=RRGGBB", add_paint, NULL},
    {"--hide", "the name of a part", add_hidden, NULL},
    {"--threads", "a count " UP_TO(R3D_MAX_THREADS), set_threads, NULL},
    {"--max-memory", "a whole number of megabytes, at least 1", set_max_memory, NULL},
    {"--turntable", "a number of frames " UP_TO(MAX_FRAMES), set_turntable, NULL},
    {"--bench", "a number of frames " UP_TO(MAX_FRAMES), set_bench, NULL},
    {"--format", "png|svg", NULL, pick_format},
    {"--backend", "memory|gdi|d2d", NULL, pick_backend},
    {"--view", "front|back|left|right|top|bottom", NULL, pick_view},
    {"--up", "y|z", NULL, pick_up},
    {"--aa", "1|4", NULL, pick_aa},
    {"--shading", "phong|gouraud|flat|unlit", NULL, pick_shading},
    {"--mode", "solid|wire|solid+wire|hidden-line", NULL, pick_mode},
    {"--cull", "auto|back|none", NULL, pick_cull},
    {"--order", "auto|depth|exact|fast", NULL, pick_order},
    {"--simd", "auto|scalar|sse2|avx2|avx512|neon", NULL, pick_simd},
};

/* The flags that take no value. */
static bool set_switch(render_options *o, const char *word) {
    if (strcmp(word, "--ortho") == 0)
        o->style.camera.projection = R3D_ORTHOGRAPHIC;
    else if (strcmp(word, "--info") == 0)
        o->action = ACTION_INFO;
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        o->action = ACTION_HELP;
    else if (strcmp(word, "--version") == 0)
        o->action = ACTION_VERSION;
    else
        return false;
    return true;
}

static const flag *find_flag(const char *word, size_t length) {
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (strlen(flags[i].name) == length && strncmp(flags[i].name, word, length) == 0)
            return &flags[i];
    return NULL;
}

/* Reads the flag at words[*at], and moves to its value if that is the next word. */
static r3d_status read_flag(render_options *o, int count, char *const *words, int *at,
                            r3d_error *error) {
    const char *word = words[*at];
    const size_t length = strcspn(word, "=");
    const flag *known = find_flag(word, length);
    if (!known)
        return WRONG("unknown flag %s", word);
    if (!word[length] && *at + 1 == count)
        return WRONG("%s needs %s", known->name, known->wants);
    const char *value = word[length] ? word + length + 1 : words[++*at];
    uint32_t place = 0;
    if (known->set ? !known->set(o, value) : !read_choice(value, known->wants, &place))
        return WRONG("%s needs %s, not \"%s\"", known->name, known->wants, value);
    if (known->pick)
        known->pick(o, place);
    return R3D_OK;
}

/* A name with no extension, such as /dev/stdout, gets a PNG. */
static r3d_status settle_format(render_options *o, r3d_error *error) {
    const char *extension = o->output ? name_extension(o->output) : "";
    const render_format named = names_match(extension, ".svg")   ? FORMAT_SVG
                                : names_match(extension, ".png") ? FORMAT_PNG
                                                                 : FORMAT_FROM_NAME;
    if (named != FORMAT_FROM_NAME && o->format != FORMAT_FROM_NAME && o->format != named)
        return WRONG("--format does not agree with the name %s", o->output);
    if (o->format == FORMAT_FROM_NAME && named == FORMAT_FROM_NAME && *extension)
        return WRONG("-o needs a name that ends in .png or .svg, not \"%s\"", o->output);
    if (o->format == FORMAT_FROM_NAME)
        o->format = named == FORMAT_SVG ? FORMAT_SVG : FORMAT_PNG;
    return R3D_OK;
}

static r3d_status check_together(const render_options *o, r3d_error *error) {
    if (!o->model_count)
        return WRONG("no model was given");
    if (o->action == ACTION_INFO)
        return R3D_OK;
    if (o->output && o->model_count > 1)
        return WRONG("-o names one picture, but there are several models (%s, %s); use --out-dir",
                     o->models[0], o->models[1]);
    if (o->action == ACTION_BENCH && o->turntable_frames)
        return WRONG("--bench and --turntable cannot be used together");
    if (options_to_stdout(o) && o->action == ACTION_BENCH)
        return WRONG("--bench prints to standard output, so -o - cannot be used with it");
    if (options_to_stdout(o) && o->turntable_frames)
        return WRONG("--turntable writes numbered files, so -o - cannot be used with it");
    if (o->format == FORMAT_SVG && o->backend != BACKEND_MEMORY)
        return WRONG("--backend gdi and d2d draw pixels, and cannot write SVG");
    if (o->style.order == R3D_ORDER_DEPTH &&
        (o->format == FORMAT_SVG || o->backend != BACKEND_MEMORY))
        return WRONG("--order depth needs a depth buffer, which only the memory backend has");
    return R3D_OK;
}

r3d_status options_parse(render_options *options, int count, char *const *words, r3d_error *error) {
    const size_t room = (size_t)count + 1;
    *options = (render_options){.models = calloc(room, sizeof *options->models),
                                .paints = calloc(room, sizeof *options->paints),
                                .hidden = calloc(room, sizeof *options->hidden),
                                .format = FORMAT_FROM_NAME,
                                .width = 1024,
                                .height = 768,
                                .samples = 4,
                                .style.background = r3d_color_hex(DEFAULT_BACKGROUND),
                                .view = VIEW_THREE_QUARTER};
    if (!options->models || !options->paints || !options->hidden)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");

    bool only_models = false;
    for (int at = 0; at < count; at++) {
        r3d_status status = R3D_OK;
        if (only_models || words[at][0] != '-')
            options->models[options->model_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            only_models = true;
        else if (!set_switch(options, words[at]))
            status = read_flag(options, count, words, &at, error);
        if (status || options->action == ACTION_HELP || options->action == ACTION_VERSION)
            return status;
    }
    const r3d_status status = settle_format(options, error);
    return status ? status : check_together(options, error);
}

void options_free(render_options *options) {
    free((void *)options->models);
    free(options->paints);
    free((void *)options->hidden);
    *options = (render_options){0};
}

bool options_to_stdout(const render_options *options) {
    return options->output && strcmp(options->output, "-") == 0;
}
