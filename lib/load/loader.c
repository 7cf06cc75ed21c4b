#include "load/loader.h"

#include "load/intern.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PATH = 200, MOST_WARNINGS = 100 };

const char *r3d_path_tail(const char *path) {
    const size_t length = strlen(path);
    return length > LONGEST_PATH ? path + length - LONGEST_PATH : path;
}

const char *r3d_display_path(const r3d_loader *loader, const char *path, r3d_path *shown) {
    const char *rest = r3d_path_below(path, loader->folder.text);
    const int length = rest ? (int)(r3d_path_name(loader->path) - loader->path) : 0;
    (void)snprintf(shown->text, sizeof shown->text, "%.*s%s", length, loader->path,
                   rest ? rest : path);
    return shown->text;
}

bool r3d_model_real_path(r3d_loader *loader, r3d_path *path) {
    return r3d_path_join(path, loader->folder.text, r3d_path_name(loader->path)) ||
           r3d_task_fail(&loader->task, R3D_ERROR_FILE, "has too long a path");
}

static void R3D_PRINTF(4, 0) compose(r3d_error *message, r3d_status code, r3d_location location,
                                     const char *format, va_list list) {
    char text[sizeof message->message], line[24] = "";
    (void)vsnprintf(text, sizeof text, format, list);
    if (location.line)
        (void)snprintf(line, sizeof line, ":%llu", (unsigned long long)location.line);
    r3d_error_set(message, code, "%s%s: %s", r3d_path_tail(location.file), line, text);
}

bool r3d_fail_at(r3d_loader *loader, r3d_status code, r3d_location location, const char *format,
                 ...) {
    va_list list;
    va_start(list, format);
    if (!loader->task.error.code)
        compose(&loader->task.error, code, location, format, list);
    va_end(list);
    return false;
}

typedef struct warning_key {
    char text[1024];
} warning_key;

static warning_key key_of(r3d_location location, const char *subject, const char *format) {
    warning_key key;
    (void)snprintf(key.text, sizeof key.text, "%s\n%s\n%s", r3d_path_tail(location.file), format,
                   subject ? subject : "");
    return key;
}

bool r3d_has_warned(const r3d_loader *loader, r3d_location location, const char *subject,
                    const char *format) {
    if (loader->warning_keys.count > MOST_WARNINGS)
        return true;
    const warning_key key = key_of(location, subject, format);
    return r3d_names_find(&loader->warning_keys, key.text, strlen(key.text)) != R3D_NONE;
}

bool r3d_warn(r3d_loader *loader, r3d_location location, const char *subject, const char *format,
              ...) {
    r3d_task *task = &loader->task;
    const uint32_t known = loader->warning_keys.count;
    if (task->error.code || r3d_has_warned(loader, location, subject, format) ||
        r3d_intern_text(task, &loader->warning_keys, key_of(location, subject, format).text) !=
            known)
        return !task->error.code;
    r3d_error warning;
    va_list list;
    va_start(list, format);
    compose(&warning, R3D_OK, location, format, list);
    va_end(list);
    if (known == MOST_WARNINGS)
        r3d_error_set(&warning, R3D_OK, "%s: there are more warnings than these %d",
                      r3d_path_tail(loader->path), MOST_WARNINGS);
    return r3d_intern_text(task, &loader->mesh->warnings, warning.message) != R3D_NONE;
}

bool r3d_list_file(r3d_loader *loader, const char *path) {
    return r3d_intern_text(&loader->task, &loader->mesh->files, path) != R3D_NONE;
}

bool r3d_add_plain_triangles(r3d_loader *loader, uint32_t count, const char *part) {
    r3d_task *task = &loader->task;
    r3d_material plain = r3d_material_default();
    plain.name = "default";
    part = *part ? part : "default";
    if (!loader->mesh->info.material_count &&
        r3d_mesh_add_material(task, loader->mesh, &plain) == R3D_NONE)
        return false;
    const r3d_run run = {.kind = R3D_TRIANGLES,
                         .count = count,
                         .part = r3d_mesh_add_part(task, loader->mesh, part, strlen(part)),
                         .smoothing = R3D_SMOOTH_BY_ANGLE};
    return r3d_builder_add_run(&loader->builder, run);
}
