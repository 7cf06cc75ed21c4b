/* The lights that a scene has when it names none. */
#ifndef R3D_SCENE_LIGHTS_H
#define R3D_SCENE_LIGHTS_H

#include "r3d/scene.h"

/* The scene's own or its defaults. Returns how many. */
uint32_t r3d_lights_of(const r3d_scene *scene, const r3d_light **lights);

#endif
