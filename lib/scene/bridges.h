/* Joining a cap's holes to its outline, so that ear clipping can take it. */
#ifndef R3D_SCENE_BRIDGES_H
#define R3D_SCENE_BRIDGES_H

#include "scene/loops.h"

/* A hole that no loop lies round stays as it is. Returns false if memory ran out. */
bool r3d_bridge_holes(r3d_loops *loops, r3d_cursor *scratch);

#endif
