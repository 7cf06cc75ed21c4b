/* Checking a scene, and reading its defaults. */
#ifndef R3D_SCENE_CHECK_H
#define R3D_SCENE_CHECK_H

#include "scene/object.h"

/* Everything but the camera. */
r3d_status r3d_check_objects(const r3d_scene *scene, r3d_error *error);
/* All of it. What passes is safe for every later stage. */
r3d_status r3d_check_scene(const r3d_scene *scene, r3d_error *error);

/* In pixels: of a point, or else of a line. */
static inline float r3d_stroke_width(const r3d_scene *scene, r3d_primitive kind) {
    if (kind == R3D_POINTS)
        return scene->point_size > 0 ? scene->point_size : 3;
    return scene->line_width > 0 ? scene->line_width : 1;
}

/* Whether the scene leaves out the backs of faces of this material, whatever hides them. */
static inline bool r3d_hides_backs(const r3d_scene *scene, const r3d_material *material) {
    return scene->cull == R3D_CULL_BACK ||
           (scene->cull == R3D_CULL_AUTO && material->single_sided && scene->mode != R3D_MODE_WIRE);
}

#endif
