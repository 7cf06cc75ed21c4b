/* The viewer's state: main.c and the commands change it, and paint.c shows it. */
#ifndef VIEW_VIEWER_H
#define VIEW_VIEWER_H

#include "load_thread.h"

#include "programs/look.h"
#include "window/orbit_controls.h"
#include "window/side_panel.h"

#define SET_STATUS(v, ...) r3d_error_set(&(v)->status, R3D_OK, __VA_ARGS__)

/* A flag for each of the model's parts, three times over in one block. */
typedef struct part_flags {
    bool *hidden, *highlighted, *isolated;
    uint32_t chosen; /* or R3D_NONE */
} part_flags;

/* The one that the user moves. It comes after those of the flags. */
typedef struct viewer_section {
    bool is_on;
    uint32_t axis;
    bool keeps_high; /* the side of greater coordinates stays */
    double share;    /* of the way through the model's box */
    enum { NOT_HELD, HELD_BY_KNOB, HELD_BY_SLIDER } grip;
    int x, y; /* where the pointer was when it last moved */
    r3d_section_plane planes[R3D_MAX_SECTION_PLANES];
} viewer_section;

typedef struct viewer_tape {
    bool is_on;
    uint32_t count;
    r3d_vec3 ends[2];
} viewer_tape;

/* While the picture moves, it is drawn as well as time allows. */
typedef struct viewer_draft {
    int level;      /* 0 is the full picture */
    int ticks_left; /* until it counts as still; 0 at rest */
} viewer_draft;

typedef struct viewer {
    r3d_renderer *renderer;
    r3d_mesh *mesh;
    r3d_object object;
    r3d_scene scene; /* of the model alone */
    look_lights lights;
    struct viewer_aids *aids;
    ui_viewport view;
    side_panel panel;
    orbit_controls controls;
    bool fitted; /* the camera is the fit's, so it follows the window's shape */
    bool shows_help, shows_panel, shows_grid, shows_axes;
    part_flags parts;
    viewer_section section;
    viewer_tape tape;
    viewer_draft draft;

    const program_options *options;
    load_thread *loader; /* NULL unless a model is on its way */
    int percent;
    /* An error's message is printable UTF-8. A code other than R3D_OK shows as a failure. */
    r3d_error name, next_name; /* of the open model, and of the one on its way */
    r3d_error status;
} viewer;

static inline uint32_t viewer_part_count(const viewer *v) {
    return v->mesh ? r3d_mesh_get_info(v->mesh)->part_count : 0;
}

static inline r3d_vec3 viewer_axis(uint32_t axis) {
    return (r3d_vec3){axis == 0, axis == 1, axis == 2};
}

/* Where a point of the world is in the picture. Returns false if it is behind the eye. */
static inline bool viewer_project(const viewer *v, r3d_vec3 point, r3d_vec3 *pixel) {
    return r3d_world_to_screen(&v->scene.camera, (uint32_t)v->view.area.width,
                               (uint32_t)v->view.area.height, point, pixel);
}

static inline bool viewer_is_native(const viewer *v) {
    return v->view.native && !window_is_on_canvas(v->view.backend);
}

#endif
