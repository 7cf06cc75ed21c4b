#include "base/path.h"

#include "base/text.h"

#include <string.h>

static bool is_separator(char c) { return c == '/' || c == '\\'; }

/* The length of "/", "C:/", or the "//" of a share, that the path starts with. */
static size_t root_length(const char *path) {
    if (is_separator(path[0]))
        return is_separator(path[1]) ? 2 : 1;
    const char letter = r3d_text_lower(path[0]);
    return letter >= 'a' && letter <= 'z' && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

bool r3d_path_is_absolute(const char *path) { return root_length(path) > 0; }

static bool starts_upward(const char *path) {
    return path[0] == '.' && path[1] == '.' && (!path[2] || is_separator(path[2]));
}

bool r3d_path_join(r3d_path *path, const char *folder, const char *name) {
    char *text = path->text;
    const size_t given_root = root_length(name);
    size_t length = given_root ? given_root : strlen(folder);
    if (length + strlen(name) + 2 > sizeof path->text)
        return false;
    memcpy(text, given_root ? name : folder, length);
    text[length] = 0;
    for (size_t i = 0; i < given_root; i++)
        text[i] = is_separator(text[i]) ? '/' : text[i];
    const size_t root = root_length(text);
    for (name += given_root; *name; name += is_separator(*name)) {
        const size_t size = strcspn(name, "/\\");
        size_t last = length;
        while (starts_upward(name) && last > root && text[last - 1] != '/')
            last--;
        if (starts_upward(name) && (root || (length && !starts_upward(text + last)))) {
            length = last > root ? last - 1 : root;
        } else if (size > 1 || (size == 1 && *name != '.')) {
            if (length > root)
                text[length++] = '/';
            memcpy(text + length, name, size);
            length += size;
        }
        text[length] = 0;
        name += size;
    }
    return true;
}

const char *r3d_path_below(const char *path, const char *folder) {
    size_t length = strlen(folder);
#ifdef _WIN32
    const bool starts = r3d_text_starts(path, folder);
#else
    const bool starts = strncmp(path, folder, length) == 0;
#endif
    if (!starts || (length && folder[length - 1] != '/' && path[length++] != '/'))
        return NULL;
    const char *rest = path + length;
    return *rest && !starts_upward(rest) && !r3d_path_is_absolute(rest) ? rest : NULL;
}

size_t r3d_path_shared_length(const char *path, const char *folder) {
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == (folder[i] ? folder[i] : '/'); i++) {
        shared = path[i] == '/' ? i + 1 : shared;
        if (!folder[i])
            break;
    }
    return shared;
}

const char *r3d_path_name(const char *path) {
    const char *name = path;
    for (; *path; path++) {
#ifdef _WIN32
        if (*path == '\\' || *path == ':')
            name = path + 1;
#endif
        if (*path == '/')
            name = path + 1;
    }
    return name;
}
