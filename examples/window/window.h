/* The program's one window, with a 3D picture and panels beside it: Win32 on Windows, SDL2
 * elsewhere. Positions and sizes are in the canvas's pixels. */
#ifndef WINDOW_WINDOW_H
#define WINDOW_WINDOW_H

#include "viewport.h"

typedef enum ui_event_kind {
    EVENT_PRESS,
    EVENT_MOVE,
    EVENT_RELEASE,
    EVENT_WHEEL,
    EVENT_KEY,
    EVENT_DROP,
    EVENT_TICK
} ui_event_kind;

/* Other keys are the ASCII characters that they type. */
enum {
    KEY_TAB = 9,
    KEY_ESCAPE = 27,
    KEY_LEFT = 256,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_F1,
    KEY_DELETE
};

typedef struct ui_event {
    ui_event_kind kind;
    int x, y;       /* the pointer */
    bool secondary; /* a press of any button but the left */
    bool shift;
    double steps; /* of the wheel, away from the user */
    int key;
    const char *path; /* of the dropped file, in UTF-8 */
} ui_event;

typedef struct window_desc {
    const char *title;
    int width, height, min_width, min_height; /* at 96 DPI */
    /* Fills the whole canvas, whose size and scale may have changed. */
    void (*paint)(void *user);
    void (*handle)(void *user, const ui_event *e);
    void *user;
} window_desc;

/* Returns false if there is no display. Otherwise window_run must follow. */
bool window_open(const window_desc *desc, r3d_error *error);
/* Hands out events until the window is closed, and sleeps between them. Then frees the window. */
void window_run(void);
void window_close(void);

/* Asks for one paint, once the input that is waiting has been handled. */
void window_repaint(void);
/* Starts or stops an EVENT_TICK every WINDOW_TICK_MS. */
void window_set_ticking(bool ticking);
#define WINDOW_TICK_MS 40
void window_set_title(const char *title);
const ui_canvas *window_canvas(void);

/* During a paint: the backend that draws there, which the window owns. NULL on failure. */
r3d_backend *window_viewport(ui_viewport view, r3d_error *error);

#endif
