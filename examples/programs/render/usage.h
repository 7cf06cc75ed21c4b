/* Which of r3d-render's flags go together. */
#ifndef RENDER_USAGE_H
#define RENDER_USAGE_H

#include "programs/options.h"

/* Settles FORMAT_FROM_NAME. Returns R3D_ERROR_ARGUMENT for wrong usage. */
r3d_status usage_check(program_options *options, r3d_error *error);

#endif
