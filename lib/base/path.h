/* Paths as text, from any system. Nothing here touches the disk. */
#ifndef R3D_BASE_PATH_H
#define R3D_BASE_PATH_H

#include "r3d/base.h"

typedef struct r3d_path {
    char text[4096];
} r3d_path;

/* Starts with a slash, a backslash or a drive. */
bool r3d_path_is_absolute(const char *path);

/* `folder`, and then `name` with '/' for its backslashes and with no "." or needless "..". An
 * absolute name ignores the folder. The current folder is "". False if it is too long. */
bool r3d_path_join(r3d_path *path, const char *folder, const char *name);

/* For two paths in that form: the rest of `path` if it is below `folder`, else NULL. */
const char *r3d_path_below(const char *path, const char *folder);

/* For the same: the length of the folders, with their last '/', that `path` shares with `folder`.
 */
size_t r3d_path_shared_length(const char *path, const char *folder);

/* What follows the last of this system's separators. */
const char *r3d_path_name(const char *path);

#endif
