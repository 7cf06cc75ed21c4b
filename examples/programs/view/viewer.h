/* The viewer's state: main.c changes it, and paint.c shows it. */
#ifndef VIEW_VIEWER_H
#define VIEW_VIEWER_H

#include "load_thread.h"

#include "programs/look.h"
#include "window/orbit_controls.h"

typedef struct viewer {
    r3d_renderer *renderer;
    r3d_mesh *mesh;
    r3d_object object;
    r3d_scene scene;
    look_lights lights;
    ui_viewport view;
    orbit_controls controls;
    bool fitted; /* the camera is the fit's, so it follows the window's shape */
    bool shows_help;

    const program_options *options;
    load_thread *loader; /* NULL unless a model is on its way */
    int percent;
    /* An error's message is printable UTF-8. A code other than R3D_OK shows as a failure. */
    r3d_error name, next_name; /* of the open model, and of the one on its way */
    r3d_error status;
    const char *picked; /* the part that was clicked, or NULL */
} viewer;

#endif
