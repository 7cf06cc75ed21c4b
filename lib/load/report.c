/* Errors and warnings that name a file and a line. */
#include "load/loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PATH = 200, MOST_WARNINGS = 100 };

const char *r3d_shorten(const char *path) {
    const size_t length = strlen(path);
    return length > LONGEST_PATH ? path + length - LONGEST_PATH : path;
}

void r3d_show_path(const r3d_loader *loader, const char *path, r3d_path *shown) {
    const char *rest = r3d_path_below(path, loader->folder.text);
    const int length = rest ? (int)(r3d_path_name(loader->path) - loader->path) : 0;
    (void)snprintf(shown->text, sizeof shown->text, "%.*s%s", length, loader->path,
                   rest ? rest : path);
}

static void R3D_PRINTF(4, 0) compose(r3d_error *message, r3d_status code, r3d_place place,
                                     const char *format, va_list list) {
    char text[sizeof message->message], line[24] = "";
    (void)vsnprintf(text, sizeof text, format, list);
    if (place.line)
        (void)snprintf(line, sizeof line, ":%llu", (unsigned long long)place.line);
    r3d_error_set(message, code, "%s%s: %s", r3d_shorten(place.file), line, text);
}

bool r3d_refuse(r3d_loader *loader, r3d_status code, r3d_place place, const char *format, ...) {
    va_list list;
    va_start(list, format);
    compose(&loader->task.error, code, place, format, list);
    va_end(list);
    return false;
}

bool r3d_forgive(r3d_loader *loader, r3d_place place, const char *subject, const char *format,
                 ...) {
    r3d_heap *heap = loader->task.heap;
    r3d_names *warnings = &loader->mesh->warnings;
    const uint32_t known = loader->defects.count;
    char key[1024];
    if (loader->task.error.code || known > MOST_WARNINGS)
        return !loader->task.error.code;
    (void)snprintf(key, sizeof key, "%s\n%s\n%s", r3d_shorten(place.file), format,
                   subject ? subject : "");
    if (r3d_names_add(heap, &loader->defects, key, strlen(key)) == R3D_NONE)
        return r3d_task_out_of_memory(&loader->task);
    if (loader->defects.count == known)
        return true;
    r3d_error warning;
    va_list list;
    va_start(list, format);
    compose(&warning, R3D_OK, place, format, list);
    va_end(list);
    if (known == MOST_WARNINGS)
        r3d_error_set(&warning, R3D_OK, "%s: there are more warnings than these %d",
                      r3d_shorten(loader->path), MOST_WARNINGS);
    return r3d_names_add(heap, warnings, warning.message, strlen(warning.message)) != R3D_NONE ||
           r3d_task_out_of_memory(&loader->task);
}

static bool check_count(r3d_loader *loader, uint64_t count, const char *what, uint32_t limit,
                        const char *option) {
    return count <= limit ||
           r3d_task_fail(&loader->task, R3D_ERROR_LIMIT, "has more %s than the limit of %u (%s)",
                         what, limit, option);
}

bool r3d_check_vertices(r3d_loader *loader, uint64_t count, const char *what) {
    return check_count(loader, count, what, loader->options.limits.max_vertices, "max_vertices");
}

bool r3d_check_primitives(r3d_loader *loader, uint64_t count, const char *what) {
    return check_count(loader, count, what, loader->options.limits.max_triangles, "max_triangles");
}
