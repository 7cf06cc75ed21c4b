/* Drawing the frame's ambient occlusion. */
#ifndef R3D_FRAME_OCCLUSION_MAP_H
#define R3D_FRAME_OCCLUSION_MAP_H

#include "frame/prepass.h"
#include "shade/studio.h"

/* Returns false if memory ran out. */
bool r3d_draw_occlusion_map(r3d_prepass *prepass, r3d_occlusion_map *out);

#endif
