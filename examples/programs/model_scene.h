/* The scene that the flags make of a mesh. */
#ifndef PROGRAMS_MODEL_SCENE_H
#define PROGRAMS_MODEL_SCENE_H

#include "look.h"

/* The scene points into this, which must therefore stay where it is. */
typedef struct model_scene {
    r3d_scene scene;
    r3d_object object;
    look_lights lights;
    r3d_override *overrides;
    bool *hidden_parts;
    r3d_camera first_camera;
} model_scene;

/* It passes over the names that the mesh lacks. Call model_scene_free whatever the result. */
r3d_status model_scene_init(model_scene *self, const program_options *options, const r3d_mesh *mesh,
                            r3d_error *error);
void model_scene_free(model_scene *self);

/* Puts the eye `step` steps along a circle of `steps` round the target, counter-clockwise seen
 * from above. At 0 and at `steps` it is exactly where the flags put it. */
void model_scene_turn(model_scene *self, uint32_t step, uint32_t steps);

#endif
