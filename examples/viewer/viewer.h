/* The viewer's state: main.c changes it, and paint.c shows it. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "flags.h"
#include "loader.h"
#include "steering.h"

/* Printable UTF-8, as an error's message is. A code other than R3D_OK shows it as a failure. */
typedef r3d_error notice;

typedef struct viewer {
    window *window;
    r3d_renderer *renderer;
    r3d_mesh *mesh;
    r3d_object object;
    r3d_scene scene;
    viewport view;
    steering steering;
    bool fitted; /* the camera is the fit's, so it follows the window's shape */
    bool shows_help;

    viewer_flags flags;
    loader *loader; /* NULL unless a model is on its way */
    int percent;
    notice name, next_name; /* of the open model, and of the one on its way */
    notice status;
    const char *picked; /* the part that was clicked, or NULL */
} viewer;

typedef struct help_line {
    const char *input, *effect;
} help_line;

/* Ends with a line of NULLs. */
extern const help_line viewer_help[];

const char *viewer_backend_name(viewport view);
/* Places the picture, and fits the camera to it if that is wanted. */
void viewer_lay_out(viewer *v);
void viewer_paint(viewer *v);

#endif
