#include "flags.h"

#include "common/path.h"
#include "common/values.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#define WRONG(...) r3d_error_set(error, R3D_ERROR_ARGUMENT, __VA_ARGS__)

/* A slate blue of middling brightness, against which white, grey and black all stand out. */
#define DEFAULT_BACKGROUND 0x566A86

/* Returns false for a wrong value. `field` is the member of the options that the row names, or
 * the options themselves if it names none. */
typedef struct flag flag;
typedef bool flag_reader(const flag *f, const char *text, void *field);

struct flag {
    const char *name;  /* NULL for a heading */
    const char *value; /* as --help shows it; NULL if the flag takes none */
    const char *help;
    flag_reader *read;
    size_t offset;
    const char *wants; /* what a wrong value is told that it should be. Default: `value` */
    double low, high;
    struct {
        size_t offset, size;
        const void *bytes;
    } constant;   /* is stored in another member */
    bool in_view; /* r3d-view takes it too */
};

static bool as_text(const flag *f, const char *text, void *field) {
    (void)f;
    *(const char **)field = text;
    return *text;
}

static bool as_count(const flag *f, const char *text, void *field) {
    return read_count(text, (uint32_t)f->high, field);
}

static bool as_number(const flag *f, const char *text, void *field) {
    double *number = field;
    return read_number(text, number) && *number >= f->low && *number <= f->high;
}

static bool as_number_between(const flag *f, const char *text, void *field) {
    return as_number(f, text, field) && *(double *)field > f->low && *(double *)field < f->high;
}

static bool as_point(const flag *f, const char *text, void *field) {
    (void)f;
    return read_vector(text, field);
}

static bool as_direction(const flag *f, const char *text, void *field) {
    return as_point(f, text, field) && r3d_vec3_length(*(r3d_vec3 *)field) > 0;
}

/* The choices stand in the order of their enum. */
static bool as_choice(const flag *f, const char *text, void *field) {
    _Static_assert(sizeof(r3d_mode) == sizeof(uint32_t), "an enum is stored as a uint32_t");
    return read_choice(text, f->value, field);
}

static bool as_format(const flag *f, const char *text, void *field) {
    return as_choice(f, strcmp(text, "jpeg") == 0 ? "jpg" : text, field);
}

static bool as_listed_count(const flag *f, const char *text, void *field) {
    return as_choice(f, text, field) && read_count(text, UINT32_MAX, field);
}

static bool as_size(const flag *f, const char *text, void *options) {
    program_options *o = options;
    (void)f;
    return read_size(text, &o->width, &o->height);
}

/* A side is a pair of angles, either of which a later flag may change. */
static bool as_side(const flag *f, const char *text, void *options) {
    static const r3d_view_angles sides[] = {{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}};
    program_options *o = options;
    uint32_t side;
    if (!read_choice(text, f->value, &side))
        return false;
    o->angles = sides[side];
    return true;
}

static bool as_eye(const flag *f, const char *text, void *options) {
    program_options *o = options;
    o->angles = (r3d_view_angles){NAN, NAN};
    return as_point(f, text, &o->eye);
}

static bool as_environment(const flag *f, const char *text, void *options) {
    program_options *o = options;
    o->environment = ENVIRONMENT_FILE;
    o->panorama_path = text;
    return strcasecmp(path_extension(text), ".hdr") == 0 || as_choice(f, text, &o->environment);
}

static bool as_background(const flag *f, const char *text, void *field) {
    r3d_scene *style = field;
    const bool none = strcmp(text, "none") == 0;
    (void)f;
    style->background_transparency = none ? 1.0f : 0.0f;
    style->background = r3d_color_hex(DEFAULT_BACKGROUND);
    return none || read_color(text, &style->background);
}

static bool as_material_color(const flag *f, const char *text, void *options) {
    program_options *o = options;
    const char *sign = strrchr(text, '=');
    material_color *added = &o->colors[o->color_count++];
    (void)f;
    *added = (material_color){.name = text, .name_length = sign ? (size_t)(sign - text) : 0};
    return sign && read_color(sign + 1, &added->color);
}

static bool as_hidden_part(const flag *f, const char *text, void *options) {
    program_options *o = options;
    (void)f;
    o->hidden[o->hidden_count++] = text;
    return true;
}

static bool as_section(const flag *f, const char *text, void *options) {
    program_options *o = options;
    (void)f;
    return o->section_count < R3D_MAX_SECTION_PLANES &&
           read_plane(text, &o->sections[o->section_count++]);
}

#define TEXT(number) #number
#define UP_TO(limit) "from 1 to " TEXT(limit)
#define INTO(member) .offset = offsetof(program_options, member)
#define CHOICE(member) as_choice, INTO(member)
#define COUNT(member, what, most) as_count, INTO(member), what " " UP_TO(most), .high = (most)
#define SETS(member, type, to)                                                                     \
    .constant = {offsetof(program_options, member), sizeof(type), (type const[]){(to)}}
#define A_POINT "three finite numbers, as X,Y,Z"

/* A test holds docs/r3d-render.md, docs/programs.md and the man page to these names and values. */
/* clang-format off */
static const flag flags[] = {
    {.help = "Output"},
    {"-o", "FILE", "a .png, .jpg, .webp or .svg file, or - for standard output",
     as_text, INTO(output), "a file name, or - for standard output", SETS(out_dir, char *, NULL)},
    {"--out-dir", "DIR", "the folder for NAME-render.png; made if it is missing",
     as_text, INTO(out_dir), "a folder", SETS(output, char *, NULL)},
    {"--format", "png|svg|jpg|webp", "where no file name tells (default: png)", as_format,
     INTO(format)},
    {"--quality", "N", "of a JPEG or WebP, from 1 to 100, at which WebP is lossless (default: 92)",
     COUNT(quality, "a quality", 100)},
    {"--paths-only", NULL, "in SVG, textures become small triangles, and not bitmaps",
     SETS(paths_only, bool, true)},
    {"--size", "WxH", "pixels, up to 16384 each (default: 1024x768)",
     as_size, .wants = "WIDTHxHEIGHT, each " UP_TO(R3D_MAX_TARGET_SIZE)},
    {"--turntable", "N", "N frames of one turn, at a steady scale: numbered files, or one "
                         "animated WebP",
     COUNT(turntable_frames, "a number of frames", 1000000)},
    {"--strict", NULL, "a model that gets a warning fails, and gets no picture",
     SETS(strict, bool, true)},

    {.help = "Camera (default: a three-quarter view that fills the picture)"},
    {"--view", "front|back|left|right|top|bottom", "look from that side",
     as_side, SETS(has_eye, bool, false)},
    {"--azimuth", "DEGREES", "look from so far round: 0 is the front, and 90 the right",
     as_number, INTO(angles.azimuth_degrees), "an angle in degrees", -DBL_MAX, DBL_MAX,
     SETS(has_eye, bool, false)},
    {"--elevation", "DEGREES", "look from so high: 0 is level, and 90 straight above",
     as_number, INTO(angles.elevation_degrees), "an angle from -90 to 90 degrees", -90, 90,
     SETS(has_eye, bool, false)},
    {"--eye", "X,Y,Z", "where the camera is, in the file's coordinates",
     as_eye, .wants = A_POINT, SETS(has_eye, bool, true)},
    {"--target", "X,Y,Z", "what it looks at (default: the model's middle)",
     as_point, INTO(target), A_POINT, SETS(has_target, bool, true)},
    {"--fov", "DEGREES", "vertical field of view (default: 35)",
     as_number_between, INTO(style.camera.fov_degrees), "an angle above 0 and below 180 degrees",
     .high = 180, .in_view = true},
    {"--ortho", NULL, "orthographic projection",
     SETS(style.camera.projection, r3d_projection, R3D_ORTHOGRAPHIC), .in_view = true},
    {"--up", "x|y|z|-x|-y|-z", "the axis that points up (default: z for STL and 3MF, else y)",
     CHOICE(up), .in_view = true},

    {.help = "Light (default: a studio, with shadows, occlusion and a shadow on the ground)"},
    {"--environment", "studio|none|FILE.hdr", "the light from all round, which surfaces reflect",
     as_environment, .wants = "studio, none or a .hdr file", .in_view = true},
    {"--shadows", "on|off", "soft shadows on the model", CHOICE(shadows), .in_view = true},
    {"--occlusion", "on|off", "darker holes and creases", CHOICE(occlusion), .in_view = true},
    {"--ground", "shadow|none", "a soft shadow under the model", CHOICE(ground), .in_view = true},
    {"--exposure", "X", "multiplies all light (default: 1)",
     as_number, INTO(exposure), "a number above 0 and up to 1000000, such as 1.5", FLT_MIN, 1e6,
     .in_view = true},
    {"--light", "X,Y,Z", "one white light from that direction; turns off the first four above, "
                         "unless they are given too",
     as_direction, INTO(light), "a direction as X,Y,Z, finite and not all zero",
     SETS(has_light, bool, true), .in_view = true},
    {"--ambient", "A", "white ambient light in place of the studio, or added to an --environment "
                       "(0.2 with --light alone)",
     as_number, INTO(ambient), "a number from 0 to 100, such as 0.2", .high = 100,
     SETS(has_ambient, bool, true), .in_view = true},

    {.help = "Look"},
    {"--background", "RRGGBB|none", "none is transparent (default: 566a86)",
     as_background, INTO(style), "a colour as RRGGBB, or none"},
    {"--shading", "phong|gouraud|flat|unlit", "(default: phong)",
     CHOICE(style.shading), .in_view = true},
    {"--mode", "solid|wire|solid+wire|hidden-line|solid+edges|drawing",
     "the last two show only creases, open borders and silhouettes (default: solid)",
     CHOICE(style.mode), .in_view = true},
    {"--hidden", "dashed|none", "how edges behind faces are drawn (default: none)",
     CHOICE(dashes), .in_view = true},
    {"--edge-angle", "DEGREES", "faces that meet at more have a crease (default: 30)",
     as_number, INTO(edge_degrees), "an angle above 0 and up to 180 degrees", FLT_MIN, 180,
     .in_view = true},
    {"--line-width", "PIXELS", "of edges and lines (default: 1)",
     as_number, INTO(line_width), "a width above 0 and up to 256 pixels", FLT_MIN,
     R3D_MAX_LINE_WIDTH, .in_view = true},
    {"--section", "A,B,C,D", "remove what has Ax + By + Cz > D, and cap the cut; up to 6 times",
     as_section, .wants = "four finite numbers as A,B,C,D, with A, B and C not all zero, at most "
                          "6 times", .in_view = true},
    {"--variant", "NAME", "a glTF model's material variant; --info lists them",
     as_text, INTO(variant), "the name of a variant", .in_view = true},
    {"--material", "NAME=RRGGBB", "paint a material; may be repeated", .read = as_material_color},
    {"--hide", "PART", "leave out an object, group or node; may be repeated",
     as_hidden_part, .wants = "the name of a part"},

    {.help = "Drawing"},
    {"--aa", "1|4|16", "samples per pixel (default: 4)", as_listed_count, INTO(samples)},
    {"--cull", "auto|back|none", "auto skips only back faces that cannot be seen",
     CHOICE(style.cull), .in_view = true},
    {"--order", "auto|depth|exact|fast", "exact and fast paint back to front, with no depth "
                                         "buffer; fast is wrong where triangles cross",
     CHOICE(style.order)},
    {"--backend", "memory|gdi|d2d|gles", "gdi and d2d need Windows, and gles needs EGL", CHOICE(backend)},
    {"--threads", "N", "(default: the cores that it may use)",
     COUNT(renderer.threads.count, "a count", R3D_MAX_THREADS), .in_view = true},
    {"--simd", "auto|scalar|sse2|avx2|avx512|neon", "auto is the fastest there is",
     CHOICE(renderer.simd), .in_view = true},
    {"--root", "DIR", "the folder within which the model may read materials and textures "
                      "(default: its own)",
     as_text, INTO(root), "a folder", .in_view = true},
    {"--max-memory", "MB", "fail a model that needs more",
     as_count, INTO(max_megabytes), "a whole number of megabytes, at least 1", .high = 1e9,
     .in_view = true},

    {.help = "Instead of a picture"},
    {"--info", NULL, "print counts, bounds, names and warnings as JSON",
     SETS(action, render_action, ACTION_INFO)},
    {"--bench", "N", "time N frames of one turn, and print JSON",
     COUNT(bench_frames, "a number of frames", 1000000), SETS(action, render_action, ACTION_BENCH)},
    {"--help", NULL, "print this", SETS(action, render_action, ACTION_HELP), .in_view = true},
    {"-h", NULL, "the same", SETS(action, render_action, ACTION_HELP), .in_view = true},
    {"--version", NULL, "print the version",
     SETS(action, render_action, ACTION_VERSION), .in_view = true},
};
/* clang-format on */

static const flag *const flags_end = flags + sizeof flags / sizeof *flags;

static bool is_in(flag_set set, const flag *f) { return set == FOR_RENDER || f->in_view; }

static const flag *find_flag(flag_set set, const char *word, size_t length) {
    for (const flag *f = flags; f < flags_end; f++)
        if (f->name && is_in(set, f) && strncmp(f->name, word, length) == 0 && !f->name[length])
            return f;
    return NULL;
}

/* Reads the flag at words[*at], and moves to its value if that is the next word. */
static r3d_status read_flag(program_options *options, flag_set set, int count, char *const *words,
                            int *at, r3d_error *error) {
    const char *word = words[*at];
    const size_t length = strcspn(word, "=");
    const flag *f = find_flag(set, word, length);
    if (!f || (!f->value && word[length]))
        return WRONG("unknown flag %s", word);
    if (f->value) {
        const char *wants = f->wants ? f->wants : f->value;
        if (!word[length] && *at + 1 == count)
            return WRONG("%s needs %s", f->name, wants);
        const char *value = word[length] ? word + length + 1 : words[++*at];
        if (!f->read(f, value, (char *)options + f->offset))
            return WRONG("%s needs %s, not \"%s\"", f->name, wants, value);
    }
    if (f->constant.bytes)
        memcpy((char *)options + f->constant.offset, f->constant.bytes, f->constant.size);
    return R3D_OK;
}

r3d_status flags_parse(program_options *options, flag_set set, int count, char *const *words,
                       r3d_error *error) {
    const size_t room = (size_t)count + 1;
    *options = (program_options){.models = calloc(room, sizeof *options->models),
                                 .colors = calloc(room, sizeof *options->colors),
                                 .hidden = calloc(room, sizeof *options->hidden),
                                 .format = FORMAT_FROM_NAME,
                                 .width = 1024,
                                 .height = 768,
                                 .samples = 4,
                                 .style.background = r3d_color_hex(DEFAULT_BACKGROUND),
                                 .angles = {NAN, NAN},
                                 .up = UP_OF_FORMAT,
                                 .environment = ENVIRONMENT_NOT_GIVEN,
                                 .shadows = SWITCH_NOT_GIVEN,
                                 .occlusion = SWITCH_NOT_GIVEN,
                                 .ground = SWITCH_NOT_GIVEN,
                                 .dashes = SWITCH_NOT_GIVEN};
    if (!options->models || !options->colors || !options->hidden)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");

    bool only_models = false;
    for (int at = 0; at < count; at++) {
        r3d_status status = R3D_OK;
        if (only_models || words[at][0] != '-')
            options->models[options->model_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            only_models = true;
        else
            status = read_flag(options, set, count, words, &at, error);
        if (status || options->action == ACTION_HELP || options->action == ACTION_VERSION)
            return status;
    }
    if (set == FOR_VIEW && options->model_count > 1)
        return WRONG("cannot use %s: it shows one model", options->models[1]);
    return set == FOR_RENDER && !options->model_count ? WRONG("no model was given") : R3D_OK;
}

void flags_free(program_options *options) {
    free((void *)options->models);
    free(options->colors);
    r3d_environment_destroy(options->panorama);
    free((void *)options->hidden);
}

static void print_flag(const flag *f) {
    enum { INDENT = 28, WIDTH = 81 };
    int column = printf(f->value ? "  %s %s" : "  %s", f->name, f->value);
    if (column > INDENT - 2)
        column = WIDTH;
    for (const char *word = f->help; *word; word += *word == ' ') {
        const int length = (int)strcspn(word, " ");
        if (column + 1 + length > WIDTH)
            column = printf("\n") - 1;
        column += printf("%*s%.*s", column < INDENT ? INDENT - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

void flags_print_help(flag_set set) {
    for (const flag *f = flags; f < flags_end; f++) {
        if (is_in(set, f) && f->name)
            print_flag(f);
        else if (is_in(set, f))
            printf("\n%s\n", f->help);
    }
}
