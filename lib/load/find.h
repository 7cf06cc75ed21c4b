/* Finds the files that a model names, within the folders that it may read. */
#ifndef R3D_LOAD_FIND_H
#define R3D_LOAD_FIND_H

#include "load/input.h"

/* Works out those folders. */
bool r3d_find_begin(r3d_loader *loader);

typedef enum r3d_find_kind {
    R3D_FIND_FILE,
    R3D_FIND_IMAGE,    /* which is looked for more widely, and under other extensions */
    R3D_FIND_CONVERTED /* a copy in a common format of an image that is named as in a rare one */
} r3d_find_kind;

typedef struct r3d_found_file {
    /* Set by the caller, who zeroes the rest. */
    r3d_find_kind kind;
    bool only_lists; /* add the file to the mesh's list, and open nothing */
    /* Set by a search. */
    r3d_input input; /* the caller closes it */
    r3d_path path;
    bool is_guess; /* the user should be told which file stands in */
    /* Why the first search that failed did so, to follow the file's name in a warning. */
    char failure[160];
} r3d_found_file;

/* Opens the file that another, in `folder`, calls `name`. One that exists, but may not or cannot be
 * read, is still added to the mesh's list. */
bool r3d_find(r3d_loader *loader, const char *folder, const char *name, r3d_found_file *found);

/* The same for a URI, whose escapes may or may not be meant. Nothing is fetched: of a URL, only the
 * last name is looked for. */
bool r3d_find_uri(r3d_loader *loader, const char *folder, const char *uri, r3d_found_file *found);

/* Whether the name ends in one of `extensions`, which are as in r3d_format. */
bool r3d_has_extension(const char *name, const char *extensions);

#endif
