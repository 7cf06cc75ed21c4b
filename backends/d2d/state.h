/* The settings of a render target that decide where and how a shape lands. */
#ifndef R3D_D2D_STATE_H
#define R3D_D2D_STATE_H

#include "com.h"

#include <stdbool.h>

typedef struct r3d_d2d_state {
    D2D1_ANTIALIAS_MODE antialias_mode;
    r3d_affine transform;
    D2D1_POINT_2F dpi;
    /* Only a device context has these. */
    bool in_pixels;    /* D2D1_UNIT_MODE_PIXELS */
    bool is_recording; /* its target is a command list; this is only read */
} r3d_d2d_state;

r3d_d2d_state r3d_d2d_get_state(r3d_render_target *target);
void r3d_d2d_set_state(r3d_render_target *target, const r3d_d2d_state *state);

/* The pixels in 96 of the target's units. */
static inline D2D1_POINT_2F r3d_d2d_effective_dpi(const r3d_d2d_state *state) {
    return state->in_pixels ? (D2D1_POINT_2F){96, 96} : state->dpi;
}

#endif
