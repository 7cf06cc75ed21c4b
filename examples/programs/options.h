/* What the flags of r3d-render and r3d-view ask for. */
#ifndef PROGRAMS_OPTIONS_H
#define PROGRAMS_OPTIONS_H

#include <r3d/r3d.h>

#include <string.h>

typedef enum render_action {
    ACTION_DRAW,
    ACTION_INFO,
    ACTION_BENCH,
    ACTION_HELP,
    ACTION_VERSION
} render_action;

typedef enum render_up {
    UP_X,
    UP_Y,
    UP_Z,
    UP_MINUS_X,
    UP_MINUS_Y,
    UP_MINUS_Z,
    UP_OF_FORMAT
} render_up;
typedef enum render_format {
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_JPEG,
    FORMAT_WEBP,
    FORMAT_FROM_NAME
} render_format;
typedef enum render_backend {
    BACKEND_MEMORY,
    BACKEND_GDI,
    BACKEND_D2D,
    BACKEND_GLES
} render_backend;

typedef enum render_switch { SWITCH_ON, SWITCH_OFF, SWITCH_NOT_GIVEN } render_switch;

typedef enum render_environment {
    ENVIRONMENT_STUDIO,
    ENVIRONMENT_NONE,
    ENVIRONMENT_FILE,
    ENVIRONMENT_NOT_GIVEN
} render_environment;

typedef enum name_kind { NAME_MATERIAL, NAME_PART, NAME_VARIANT } name_kind;

/* One --material. */
typedef struct material_color {
    const char *name; /* not terminated */
    size_t name_length;
    r3d_color color;
} material_color;

static inline bool material_is_named(const r3d_material *material, const char *name,
                                     size_t length) {
    return strlen(material->name) == length && strncmp(material->name, name, length) == 0;
}

/* Strings point into the arguments. */
typedef struct program_options {
    render_action action;
    const char **models;
    uint32_t model_count;
    const char *root;
    const char *variant; /* NULL for the model's own materials */

    const char *output, *out_dir; /* at most one is set */
    render_format format;
    render_backend backend;
    uint32_t width, height, samples;
    uint32_t quality; /* 0 for the default */
    bool paths_only, strict;
    uint32_t turntable_frames, bench_frames; /* 0 if not asked for */
    uint32_t max_megabytes;                  /* likewise */
    r3d_renderer_desc renderer;

    r3d_scene style;        /* all but objects, light, up, and the camera's eye, target and up */
    r3d_view_angles angles; /* NaN where not given */
    render_up up;
    r3d_vec3 eye, target, light;
    double ambient;
    bool has_eye, has_target, has_light, has_ambient;
    render_environment environment;
    const char *panorama_path; /* for ENVIRONMENT_FILE */
    r3d_environment *panorama; /* once look_load_panorama has read that */
    render_switch shadows, occlusion, ground;
    double exposure; /* 0 if not given */

    r3d_section_plane sections[R3D_MAX_SECTION_PLANES];
    uint32_t section_count;
    double edge_degrees, line_width; /* 0 if not given */
    render_switch dashes;

    material_color *colors;
    uint32_t color_count;
    const char **hidden;
    uint32_t hidden_count;
} program_options;

/* Whether the picture goes to standard output. */
static inline bool options_to_stdout(const program_options *options) {
    return options->output && strcmp(options->output, "-") == 0;
}

/* The frames of each model. */
static inline uint32_t options_frame_count(const program_options *options) {
    return options->turntable_frames ? options->turntable_frames : 1;
}

/* Whether a turntable's frames go into one file. */
static inline bool options_animate(const program_options *options) {
    return options->turntable_frames && options->format == FORMAT_WEBP;
}

/* Whether they get a file each. */
static inline bool options_number_files(const program_options *options) {
    return options->turntable_frames && !options_animate(options);
}

static inline uint32_t options_frames_per_file(const program_options *options) {
    return options_animate(options) ? options->turntable_frames : 1;
}

static inline r3d_status options_check_strict(const program_options *options, bool warned,
                                              r3d_error *error) {
    return options->strict && warned
               ? r3d_error_set(error, R3D_ERROR_FORMAT, "--strict makes a warning a failure")
               : R3D_OK;
}

/* With no objects and no light yet. It points into the options. */
static inline r3d_scene options_scene(const program_options *options) {
    r3d_scene scene = options->style;
    scene.section_planes = options->sections;
    scene.section_plane_count = options->section_count;
    scene.edge_degrees = (float)options->edge_degrees;
    scene.line_width = (float)options->line_width;
    scene.dashes_hidden_edges = options->dashes == SWITCH_ON;
    return scene;
}

static inline r3d_vec3 options_up_axis(const program_options *options, const r3d_mesh *mesh) {
    if (options->up == UP_OF_FORMAT)
        return r3d_mesh_get_info(mesh)->up;
    static const r3d_vec3 axes[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                    {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    return axes[options->up];
}

#endif
