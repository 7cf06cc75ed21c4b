#include "look.h"

/* What --light gets without --ambient or an environment, so that faces turned away from it are not
 * black. */
#define DEFAULT_AMBIENT 0.2f

r3d_status look_load_panorama(program_options *options, r3d_error *error) {
    if (options->environment != ENVIRONMENT_FILE)
        return R3D_OK;
    const r3d_load_options load = {.allocator = options->renderer.allocator,
                                   .threads = options->renderer.threads,
                                   .limits.max_memory = (uint64_t)options->max_megabytes << 20};
    options->panorama = r3d_load_hdr(options->panorama_path, &load, error);
    return options->panorama ? R3D_OK : error->code;
}

static const r3d_environment *environment_of(const program_options *options) {
    if (options->environment == ENVIRONMENT_FILE)
        return options->panorama;
    const bool usual = options->environment == ENVIRONMENT_NOT_GIVEN && !options->has_light &&
                       !options->has_ambient;
    return usual || options->environment == ENVIRONMENT_STUDIO ? r3d_studio_environment() : NULL;
}

static float strength_of(const program_options *options, render_switch given, float on) {
    return given == SWITCH_ON || (given == SWITCH_NOT_GIVEN && !options->has_light) ? on : 0;
}

/* Returns how many. With none, the library chooses. */
static uint32_t list_lights(const program_options *options, const r3d_environment *environment,
                            r3d_light *lights) {
    uint32_t count = 0;
    const float ambient = options->has_ambient ? (float)options->ambient : DEFAULT_AMBIENT;
    if (options->has_ambient || (options->has_light && !environment))
        lights[count++] =
            (r3d_light){.kind = R3D_LIGHT_AMBIENT, .color = {ambient, ambient, ambient}};
    if (options->has_light)
        lights[count++] = (r3d_light){.vector = options->light, .color = {1, 1, 1}};
    else if (options->has_ambient && environment == r3d_studio_environment())
        lights[count++] = *r3d_studio_light();
    else if (options->has_ambient && !environment)
        for (; count < R3D_DEFAULT_LIGHT_COUNT; count++)
            lights[count] = r3d_default_lights()[count];
    return count;
}

void look_apply(const program_options *options, r3d_scene *scene, look_lights *lights) {
    r3d_scene studio = {0};
    r3d_scene_use_studio(&studio);
    scene->environment = environment_of(options);
    scene->shadows = strength_of(options, options->shadows, studio.shadows);
    scene->occlusion = strength_of(options, options->occlusion, studio.occlusion);
    scene->ground_shadow = strength_of(options, options->ground, studio.ground_shadow);
    scene->exposure = options->exposure > 0
                          ? (float)options->exposure
                          : strength_of(options, SWITCH_NOT_GIVEN, studio.exposure);
    scene->light_count = list_lights(options, scene->environment, lights->items);
    scene->lights = scene->light_count ? lights->items : NULL;
}
