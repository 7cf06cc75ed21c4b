/* Loading one of a run's models as the flags ask. */
#ifndef RENDER_MODEL_H
#define RENDER_MODEL_H

#include "budget.h"
#include "programs/options.h"

/* Shows progress meanwhile. Returns NULL on failure, with an error that names the model. */
r3d_mesh *model_load(const program_options *options, uint32_t model, r3d_load_scope scope,
                     memory_budget *budget, r3d_error *error);

#endif
