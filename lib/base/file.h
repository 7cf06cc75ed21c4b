/* Reading files, as the operating system gives them. Paths are UTF-8. */
#ifndef R3D_BASE_FILE_H
#define R3D_BASE_FILE_H

#include "base/path.h"

typedef struct r3d_file {
    intptr_t handle;
    uint64_t size;
} r3d_file;

/* These return NULL, or why they failed, as a phrase that lasts. */

/* Opens only a regular file, and never waits for a pipe or a device. */
const char *r3d_file_open(r3d_file *file, const char *path);
/* Reads exactly `size` bytes. Safe on several threads at once. */
const char *r3d_file_read(const r3d_file *file, uint64_t offset, void *buffer, size_t size);
void r3d_file_close(r3d_file *file);

/* The absolute path of something that exists, past all links, in r3d_path_join's form. */
bool r3d_file_real_path(const char *path, r3d_path *real);

/* Calls `visit` for each name in a folder, until it returns false. A link counts as no folder. */
void r3d_file_list(const char *folder, bool (*visit)(void *user, const char *name, bool is_folder),
                   void *user);

/* Converts `count` units of UTF-16, little end first, with the system's converter. `utf8` has room
 * for three bytes a unit. Returns the length, or SIZE_MAX if the text is not valid. */
size_t r3d_text_from_utf16(void *units, size_t count, char *utf8);

/* ---- Paths that an untrusted file names. Nothing is opened, and no device or share is touched.
 * ---- */

/* How much of a path is a folder that may be looked into: what it shares with the real path of the
 * folder `known`, or else the top of a disk of this machine. 0 if none is. */
size_t r3d_file_trusted_length(const char *path, const char *known);
/* Whether the last name is there, in a folder that is trusted or has passed this test. */
bool r3d_file_exists(const char *path);
/* For a real path. */
bool r3d_file_is_regular(const char *path);

#endif
