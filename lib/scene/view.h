/* The side from which a scene is shown when nobody has chosen one. */
#ifndef R3D_SCENE_VIEW_H
#define R3D_SCENE_VIEW_H

#include "r3d/camera.h"
#include "scene/extreme.h"

/* For a unit up axis, and a set with no axis of its own; or NULL if nothing is shown. */
r3d_view_angles r3d_choose_view(const r3d_vertex_set *set, r3d_vec3 up);

#endif
