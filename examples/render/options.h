/* r3d-render's command line. */
#ifndef RENDER_OPTIONS_H
#define RENDER_OPTIONS_H

#include <r3d/r3d.h>

typedef enum render_action {
    ACTION_DRAW,
    ACTION_INFO,
    ACTION_BENCH,
    ACTION_HELP,
    ACTION_VERSION
} render_action;

typedef enum render_view {
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_THREE_QUARTER,
    VIEW_FROM_EYE
} render_view;

typedef enum render_up { UP_OF_FORMAT, UP_Y, UP_Z } render_up;
typedef enum render_format { FORMAT_PNG, FORMAT_SVG, FORMAT_FROM_NAME } render_format;
typedef enum render_backend { BACKEND_MEMORY, BACKEND_GDI, BACKEND_D2D } render_backend;

/* One --material. */
typedef struct render_paint {
    const char *name; /* not terminated */
    size_t name_length;
    r3d_color color;
} render_paint;

/* Strings point into the arguments. */
typedef struct render_options {
    render_action action;
    const char **models;
    uint32_t model_count;
    const char *root;

    const char *output, *out_dir; /* at most one is set */
    render_format format;         /* never FORMAT_FROM_NAME once parsed */
    render_backend backend;
    uint32_t width, height, samples;
    uint32_t turntable_frames, bench_frames; /* 0 if not asked for */
    uint32_t max_megabytes;                  /* likewise */
    r3d_renderer_desc renderer;

    r3d_scene style; /* all but objects, lights, and the camera's eye, target and up */
    render_view view;
    render_up up;
    r3d_vec3 eye, target, light;
    float ambient;
    bool has_target, has_light, has_ambient;

    render_paint *paints;
    uint32_t paint_count;
    const char **hidden;
    uint32_t hidden_count;
} render_options;

/* Reads the words after the program's name; at least one must be a model. Returns
 * R3D_ERROR_ARGUMENT for wrong usage. Call options_free whatever the result. */
r3d_status options_parse(render_options *options, int count, char *const *words, r3d_error *error);
void options_free(render_options *options);

/* Whether the picture goes to standard output. */
bool options_to_stdout(const render_options *options);

#endif
