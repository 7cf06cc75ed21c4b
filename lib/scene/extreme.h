/* The point of a scene that lies farthest in a direction. Bounds and framing are built on it. */
#ifndef R3D_SCENE_EXTREME_H
#define R3D_SCENE_EXTREME_H

#include "r3d/scene.h"

/* The vertices of the parts that a scene shows and fits, measured from `origin`. With an `axis`,
 * which is a unit vector, each also sweeps a circle about the line through `origin`. */
typedef struct r3d_vertex_set {
    const r3d_scene *scene; /* has passed r3d_check_objects */
    r3d_vec3 origin, axis;
    bool skips_specks; /* the vertices outside a mesh's body */
} r3d_vertex_set;

/* Those that lie farthest along `lean` plus `across`, and along `lean` minus it. Returns false if
 * the set is empty. */
bool r3d_extreme_vertices(const r3d_vertex_set *set, r3d_vec3 lean, r3d_vec3 across,
                          r3d_vec3 ends[2]);

#endif
