/* Noticing a picture in which nothing of the model shows, and finding out why. */
#ifndef RENDER_BLANK_H
#define RENDER_BLANK_H

#include "output.h"

/* For a scene of one object, which is the last that the output drew: why the picture is all
 * background, as a clause that lasts. NULL if something shows. */
const char *blank_reason(const render_output *output, const r3d_scene *scene);

#endif
