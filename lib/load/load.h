/* A load from start to end. */
#ifndef R3D_LOAD_LOAD_H
#define R3D_LOAD_LOAD_H

#include "load/format.h"

/* Loads a model in one of `formats`, which end with NULL. With `memory`, `path` only names it. */
r3d_mesh *r3d_load_model(const r3d_format *const *formats, const char *path,
                         const r3d_bytes *memory, const r3d_load_options *options,
                         r3d_error *error);
r3d_mesh *r3d_load_only(const r3d_format *format, const char *path, const r3d_load_options *options,
                        r3d_error *error);

/* For a file that is no model. The first checks the arguments, makes an empty mesh and opens the
 * input. The second must follow, whatever the result, and returns the mesh unless the load failed.
 */
bool r3d_load_begin(r3d_loader *loader, r3d_input *input, const char *path, const r3d_bytes *memory,
                    const r3d_load_options *options);
r3d_mesh *r3d_load_end(r3d_loader *loader, r3d_input *input, r3d_error *error);

#endif
