/* The light that the flags ask for. */
#ifndef PROGRAMS_LOOK_H
#define PROGRAMS_LOOK_H

#include "options.h"

/* Loads the file that --environment names, if any, into `options->panorama`, which flags_free
 * destroys. */
r3d_status look_load_panorama(program_options *options, r3d_error *error);

typedef struct look_lights {
    r3d_light items[R3D_DEFAULT_LIGHT_COUNT];
} look_lights;

/* Sets the scene's environment, shadows, occlusion, ground, exposure and lights. It may then point
 * into `lights`. */
void look_apply(const program_options *options, r3d_scene *scene, look_lights *lights);

#endif
