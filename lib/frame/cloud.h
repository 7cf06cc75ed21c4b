/* From a cloud's packed meshlet to a batch of points. */
#ifndef R3D_FRAME_CLOUD_H
#define R3D_FRAME_CLOUD_H

#include "base/cpu.h"
#include "frame/emitter.h"

/* `strokes` are as for any other points, with the paint of the scene's own size. */
typedef void r3d_cloud_kernel(r3d_emitter *emitter, const r3d_meshlet *meshlet,
                              r3d_strokes *strokes, bool needs_clipping);
r3d_cloud_kernel R3D_KERNEL_NAMES(r3d_emit_cloud);

#endif
