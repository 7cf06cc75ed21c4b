/* The files that a run must not write over: models, what they use, the environment, and its own
 * pictures. */
#ifndef RENDER_GUARD_H
#define RENDER_GUARD_H

#include "programs/options.h"

typedef struct file_guard {
    const program_options *options;
    struct guarded_file *files; /* the root of a tree */
    bool *listed;               /* for each model, whether its files are in it */
    uint32_t all_listed;        /* as are those of all models before this one */
    bool has_pictures;
} file_guard;

/* Guards the options' models and environment. Call guard_close whatever the result. */
r3d_status guard_open(file_guard *guard, const program_options *options, r3d_error *error);
void guard_close(file_guard *guard);

/* Those of a model that has been loaded, which then need not be read again. */
r3d_status guard_add_files(file_guard *guard, uint32_t model, const r3d_mesh_info *info,
                           r3d_error *error);
r3d_status guard_add_picture(file_guard *guard, const char *path, r3d_error *error);

/* Whether a model that was loaded before its turn would now find a picture of this run where it
 * looks for its files. True if there is no telling. */
bool guard_is_stale(file_guard *guard, uint32_t model, const r3d_mesh_info *info);

/* Fails if `path` leads to a guarded file, by whatever name or link, or is itself a symbolic link
 * that the user did not name. The first path that exists has the run's other models read for the
 * files that they name. */
r3d_status guard_check(file_guard *guard, const char *path, bool named_by_user, r3d_error *error);

#endif
