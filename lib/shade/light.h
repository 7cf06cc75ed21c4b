/* The lighting equation, for rows of vertices or of pixels. */
#ifndef R3D_SHADE_LIGHT_H
#define R3D_SHADE_LIGHT_H

#include "base/simd.h"
#include "r3d/backend.h"

#define R3D_LIGHT_ROW 128

/* colour = glow + base * diffuse + highlight */
typedef struct r3d_lighting {
    /* In the camera's frame, of any length. Lighting changes them. */
    _Alignas(64) float normals[3][R3D_LIGHT_ROW];
    /* In the camera's frame, in units of the view's depth_scale. See r3d_needs_positions. */
    float positions[3][R3D_LIGHT_ROW];
    float diffuse[3][R3D_LIGHT_ROW];
    float highlight[3][R3D_LIGHT_ROW];
    bool has_highlight; /* if not, its rows are not filled in */
} r3d_lighting;

INLINE bool r3d_has_point_light(const r3d_view *view) {
    bool any = false;
    for (uint32_t i = 0; i < view->light_count; i++)
        any |= view->lights[i].is_point;
    return any;
}

/* With no point light, only the positions' directions count, and then only for a highlight. */
INLINE bool r3d_needs_positions(const r3d_view *view, const r3d_paint *paint) {
    return (paint->shininess > 0 && view->perspective) || r3d_has_point_light(view);
}

/* `count` is rounded up to whole vectors. */
void R3D_KERNEL(r3d_illuminate)(r3d_lighting *rows, uint32_t count, const r3d_view *view,
                                const r3d_paint *paint);

#endif
