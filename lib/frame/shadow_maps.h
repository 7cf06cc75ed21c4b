/* Drawing a directional light's shadow maps. */
#ifndef R3D_FRAME_SHADOW_MAPS_H
#define R3D_FRAME_SHADOW_MAPS_H

#include "frame/prepass.h"
#include "shade/studio.h"

/* Returns the finest, or NULL if memory ran out. */
const r3d_shadow_map *r3d_draw_shadow_maps(r3d_prepass *prepass, const r3d_view_light *light);

#endif
