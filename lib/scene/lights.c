#include "scene/lights.h"

#include "image/panorama.h"

const r3d_light *r3d_default_lights(void) {
    /* A key from the upper left and a fill from the right. They are far enough apart that together
     * they give no face more than full light, so white keeps its detail. */
    static const r3d_light rig[R3D_DEFAULT_LIGHT_COUNT] = {
        {R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.42f, 0.42f, 0.42f}, true},
        {R3D_LIGHT_DIRECTIONAL, {-0.46, 0.61, 0.645}, {0.54f, 0.537f, 0.533f}, true},
        {R3D_LIGHT_DIRECTIONAL, {0.82, 0, 0.57}, {0.19f, 0.193f, 0.197f}, true},
    };
    return rig;
}

const r3d_light *r3d_studio_light(void) {
    static const r3d_light key = {
        R3D_LIGHT_DIRECTIONAL, {-0.48, 0.6, 0.64}, {0.8f, 0.8f, 0.8f}, true};
    return &key;
}

const r3d_environment *r3d_studio_environment(void) {
    static const r3d_environment studio = {.panorama.quads = NULL};
    return &studio;
}

void r3d_scene_use_studio(r3d_scene *scene) {
    if (!scene)
        return;
    scene->environment = r3d_studio_environment();
    scene->shadows = scene->occlusion = scene->exposure = 1;
    scene->ground_shadow = 0.7f;
}

uint32_t r3d_lights_of(const r3d_scene *scene, const r3d_light **lights) {
    *lights = scene->light_count   ? scene->lights
              : scene->environment ? r3d_studio_light()
                                   : r3d_default_lights();
    return scene->light_count   ? scene->light_count
           : scene->environment ? scene->environment == r3d_studio_environment()
                                : R3D_DEFAULT_LIGHT_COUNT;
}
