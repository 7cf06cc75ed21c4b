/* Checking a scene, and reading what its objects ask for. */
#ifndef R3D_SCENE_CHECK_H
#define R3D_SCENE_CHECK_H

#include "mesh/mesh.h"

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

static inline bool r3d_object_shows(const r3d_object *object, const r3d_instance *instance) {
    return !object->hidden_parts || !object->hidden_parts[instance->part];
}

#endif
