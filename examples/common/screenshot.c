#include "screenshot.h"

#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/stat.h>
#endif

r3d_status screenshot_save(r3d_renderer *renderer, const r3d_scene *scene, uint32_t width,
                           uint32_t height, const char *path, r3d_error *error) {
    r3d_backend *memory =
        r3d_memory_backend(&(r3d_memory_desc){.width = width, .height = height}, error);
    r3d_status status = memory ? r3d_render(renderer, scene, memory, error) : error->code;
    if (!status)
        status = r3d_memory_save_png(memory, path, error);
    r3d_backend_destroy(memory);
    return status;
}

/* A link that leads nowhere takes a name too: saving would follow it. */
static bool is_taken(const char *name) {
#ifdef _WIN32
    return GetFileAttributesA(name) != INVALID_FILE_ATTRIBUTES;
#else
    struct stat facts;
    return lstat(name, &facts) == 0;
#endif
}

file_name screenshot_unused_name(const char *stem) {
    file_name name;
    unsigned number = 0;
    do
        snprintf(name.text, sizeof name.text, "%s-%u.png", stem, ++number);
    while (is_taken(name.text));
    return name;
}
