/* The stage between preparing and transforming: the maps that the scene's shadows, occlusion and
 * ground are looked up in. Nothing is kept from frame to frame. */
#ifndef R3D_FRAME_STUDIO_H
#define R3D_FRAME_STUDIO_H

#include "frame/prepare.h"
#include "raster/rasterizer.h"

/* Sets the plan's `view.studio` and `ground`, in memory from `lasting`. It starts `pass` again as
 * often as it likes. Returns false if memory ran out. */
bool r3d_set_up_studio(r3d_plan *plan, r3d_arena *lasting, r3d_pass pass,
                       r3d_rasterizer *rasterizer);

#endif
