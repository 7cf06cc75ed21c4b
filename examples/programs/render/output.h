/* What a scene is drawn on, and how it gets from there into a file. */
#ifndef RENDER_OUTPUT_H
#define RENDER_OUTPUT_H

#include "programs/options.h"

typedef struct render_output {
    const program_options *options;
    r3d_renderer *renderer;
    r3d_backend *backend; /* for SVG, one whose documents go nowhere */
    r3d_backend *pixels;  /* the memory backend: `backend` itself, or where that is read back to */
    r3d_animation *animation; /* the frames so far, if the options ask for one */
} render_output;

/* An output that is zeroed, has failed to open or was closed has no `backend`, and may be closed.
 */
r3d_status output_open(render_output *output, const program_options *options, r3d_error *error);
void output_close(render_output *output);

/* Fails if this build cannot write the options' format. */
r3d_status output_check_format(const program_options *options, r3d_error *error);

/* Draws the scene into the pixels. An SVG has none, and is drawn as it is written. */
r3d_status output_draw(const render_output *output, const r3d_scene *scene, r3d_error *error);
/* Adds the pixels to the animation, if there is to be one. Frame 0 starts it. */
r3d_status output_keep_frame(render_output *output, uint32_t frame, r3d_error *error);

/* Writes what was drawn and kept, which ends with `scene`, to `path`; or to standard output if that
 * is NULL. */
r3d_status output_write(render_output *output, const r3d_scene *scene, const char *path,
                        r3d_error *error);
/* Likewise, but hands the file's bytes to `write`. */
r3d_status output_encode(render_output *output, const r3d_scene *scene,
                         bool (*write)(void *user, const void *bytes, size_t size), void *user,
                         r3d_error *error);
/* Writes such bytes to `path`. */
r3d_status output_save(const char *path, const void *bytes, size_t size, r3d_error *error);

#endif
