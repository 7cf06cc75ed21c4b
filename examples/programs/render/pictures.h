/* Writing one model's pictures, and warning of those that are blank. */
#ifndef RENDER_PICTURES_H
#define RENDER_PICTURES_H

#include "draft.h"
#include "guard.h"

#include "programs/model_scene.h"

typedef struct picture_job {
    const program_options *options;
    uint32_t model, duplicates; /* as picture_path takes them */
    const model_draft *draft;   /* NULL if they are still to be drawn, of `shown` on `output` */
    model_scene *shown;
    render_output *output;
    file_guard *guard;
} picture_job;

/* Prints each path that the user did not name. With --strict, one blank frame keeps all from being
 * written. */
r3d_status pictures_write(const picture_job *job, r3d_error *error);

#endif
