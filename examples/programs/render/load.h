/* Loading one of a run's models, within the budget and with a progress bar. */
#ifndef RENDER_LOAD_H
#define RENDER_LOAD_H

#include "programs/options.h"

/* What the options' action needs of a model. */
r3d_load_scope load_scope_of(const program_options *options);
/* For model_load. They set no allocator and show no progress. */
r3d_load_options load_options_for(const program_options *options, r3d_load_scope scope);

/* Returns NULL on failure, with an error that names the model. */
r3d_mesh *load_with_progress(const program_options *options, const char *path, r3d_load_scope scope,
                             r3d_error *error);

#endif
