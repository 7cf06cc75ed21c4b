/* Loading one of a run's models, within the budget and with a progress bar. */
#ifndef RENDER_LOAD_H
#define RENDER_LOAD_H

#include "programs/options.h"

/* Returns NULL on failure, with an error that names the model. */
r3d_mesh *load_with_progress(const program_options *options, const char *path, r3d_load_scope scope,
                             r3d_error *error);

#endif
