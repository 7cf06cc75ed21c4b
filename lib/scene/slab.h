/* Whether a scene is flat, and which way it lies. */
#ifndef R3D_SCENE_SLAB_H
#define R3D_SCENE_SLAB_H

#include "scene/extreme.h"

/* Whether the set fits in a slab that is thin beside both its length and its width, as a plate does
 * and a rod does not. If so, sets `normal` to a unit vector across the slab. The set is not empty,
 * and has no axis. */
bool r3d_find_slab(const r3d_vertex_set *set, r3d_vec3 *normal);

#endif
