#include "orbit_controls.h"

#include <stdlib.h>

#define ZOOM_STEP 1.2
#define CLICK_SLACK 3 /* pixels that a hand may shake */

/* A drag of the picture's height is half a turn. */
static void drag(r3d_camera *camera, ui_rect picture, bool pans, double dx, double dy) {
    if (pans)
        r3d_orbit_pan(camera, (uint32_t)picture.height, dx, dy);
    else
        r3d_orbit_rotate(camera, -R3D_PI * dx / picture.height, R3D_PI * dy / picture.height);
}

static void zoom(r3d_camera *camera, ui_rect picture, double x, double y, double steps) {
    r3d_orbit_zoom(camera, (uint32_t)picture.width, (uint32_t)picture.height, x, y,
                   pow(ZOOM_STEP, steps));
}

static orbit_result handle_key(r3d_camera *camera, ui_rect picture, const ui_event *e) {
    const int dx = (e->key == KEY_RIGHT) - (e->key == KEY_LEFT);
    const int dy = (e->key == KEY_DOWN) - (e->key == KEY_UP);
    const int steps = (e->key == '+' || e->key == '=') - (e->key == '-');
    const double stride = picture.height / 24.0;
    if (dx || dy)
        drag(camera, picture, e->shift, dx * stride, dy * stride);
    if (steps)
        zoom(camera, picture, picture.width / 2.0, picture.height / 2.0, steps);
    return dx || dy || steps ? ORBIT_MOVED : ORBIT_NOTHING;
}

orbit_result orbit_controls_handle(orbit_controls *s, r3d_camera *camera, ui_rect picture,
                                   const ui_event *e) {
    const bool inside = rect_contains(picture, e->x, e->y);
    if (e->kind == EVENT_KEY)
        return handle_key(camera, picture, e);
    if (e->kind == EVENT_WHEEL && inside) {
        zoom(camera, picture, e->x + 0.5, e->y + 0.5, e->steps);
        return ORBIT_MOVED;
    }
    if (e->kind == EVENT_PRESS)
        *s = (orbit_controls){
            .pressed = inside, .pans = e->secondary || e->shift, .x = e->x, .y = e->y};
    if (!s->pressed || (e->kind != EVENT_MOVE && e->kind != EVENT_RELEASE))
        return ORBIT_NOTHING;

    s->pressed = e->kind == EVENT_MOVE;
    s->dragged |= abs(e->x - s->x) > CLICK_SLACK || abs(e->y - s->y) > CLICK_SLACK;
    if (!s->dragged)
        return s->pressed || s->pans ? ORBIT_NOTHING : ORBIT_CLICKED;
    drag(camera, picture, s->pans, e->x - s->x, e->y - s->y);
    s->x = e->x;
    s->y = e->y;
    return ORBIT_MOVED;
}
