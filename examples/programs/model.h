/* Reading a model as the flags ask, and telling of its defects. */
#ifndef PROGRAMS_MODEL_H
#define PROGRAMS_MODEL_H

#include "options.h"

/* r3d_load, with `load` completed by the flags' threads, root and memory limit, and by the
 * programs' image decoders. */
r3d_mesh *model_load(const program_options *options, const char *path, r3d_load_options load,
                     r3d_error *error);

/* Has model_load leave out the mip levels that the flags' pictures would not sample, if those are
 * fitted to the whole model. */
void model_fit_textures(const program_options *options, r3d_load_options *load);

/* On stderr. If a flag would cure one, a hint follows and is returned; otherwise NULL is. */
const char *model_print_warnings(const char *program, const r3d_mesh_info *info);

#endif
