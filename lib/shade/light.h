/* The lighting equation, for rows of vertices or of pixels. */
#ifndef R3D_SHADE_LIGHT_H
#define R3D_SHADE_LIGHT_H

#include "shade/fragments.h"

INLINE bool r3d_has_point_light(const r3d_view *view) {
    bool any = false;
    for (uint32_t i = 0; i < view->light_count; i++)
        any |= view->lights[i].is_point;
    return any;
}

/* With no point light, only the positions' directions count, and then only for a highlight. */
INLINE bool r3d_needs_positions(const r3d_view *view, const r3d_material *material) {
    return (material->shininess > 0 && view->perspective) || r3d_has_point_light(view);
}

/* For a paint's material:  colour = glow + base * diffuse + highlight */
void R3D_KERNEL(r3d_illuminate)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                                const r3d_material *material);

#endif
