/* The names in the folders that a load has had to look through. Each is listed once. */
#ifndef R3D_LOAD_FOLDERS_H
#define R3D_LOAD_FOLDERS_H

#include "base/path.h"
#include "base/names.h"
#include "base/task.h"

typedef struct r3d_folder_entry {
    const char *name; /* of several that differ only in case, the least */
    bool is_folder;
} r3d_folder_entry;

typedef struct r3d_listing {
    uint32_t first, count; /* in `entries` */
} r3d_listing;

/* Zeroed, it is empty. */
typedef struct r3d_folders {
    r3d_names paths;       /* as they were asked for, and as they really are */
    r3d_listing *listings; /* for each path */
    r3d_names keys;        /* a listing's `first`, and a name in lower case */
    r3d_folder_entry *entries;
    r3d_names spellings; /* holds the entries' names */
} r3d_folders;

/* Empty if the folder cannot be listed, or if the task fails. */
r3d_listing r3d_folders_list(r3d_folders *folders, r3d_task *task, const char *path);

/* Whether an untrusted path exists. Its first `trusted` bytes are a folder. With
 * `any_case`, a name below that which is missing is respelt as one that differs only in case. */
bool r3d_folders_find(r3d_folders *folders, r3d_task *task, r3d_path *path, size_t trusted,
                      bool any_case);

void r3d_folders_finish(r3d_folders *folders, r3d_heap *heap);

#endif
