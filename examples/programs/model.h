/* Reading a model as the flags ask, and telling of its defects. */
#ifndef PROGRAMS_MODEL_H
#define PROGRAMS_MODEL_H

#include "options.h"

/* r3d_load, with `load` completed by the flags' threads, root and memory limit, and by the
 * programs' image decoders. */
r3d_mesh *model_load(const program_options *options, const char *path, r3d_load_options load,
                     r3d_error *error);

/* On stderr. If a flag would cure one, a hint follows and is returned; otherwise NULL is. */
const char *model_print_warnings(const char *program, const r3d_mesh_info *info);

#endif
