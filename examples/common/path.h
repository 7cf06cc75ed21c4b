/* Taking paths apart. */
#ifndef COMMON_PATH_H
#define COMMON_PATH_H

#include <string.h>

#ifdef _WIN32
#define PATH_SEPARATORS "/\\:"
#else
#define PATH_SEPARATORS "/"
#endif

static inline const char *path_base_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr(PATH_SEPARATORS, name[-1]))
        name--;
    return name;
}

/* From the last dot of the file's own name, or the empty end of `path`. */
static inline const char *path_extension(const char *path) {
    const char *name = path_base_name(path), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

/* For the calls that compare names without regard to case. */
#ifdef _MSC_VER
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#else
#include <strings.h>
#endif

#endif
