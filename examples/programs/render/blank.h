/* Noticing a picture in which nothing of the model shows, and finding out why. */
#ifndef RENDER_BLANK_H
#define RENDER_BLANK_H

#include "output.h"

/* Draws a scene of one object on the output, and keeps it as this frame. Sets `reason` to why the
 * picture has only the background and the ground's shadow, as a clause that lasts; or to NULL if
 * something shows. */
r3d_status blank_draw(render_output *output, const r3d_scene *scene, uint32_t frame,
                      const char **reason, r3d_error *error);

#endif
