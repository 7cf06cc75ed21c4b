#include "guard.h"

#include "load.h"
#include "system.h"

#include <stdlib.h>

typedef enum file_role { ROLE_MODEL, ROLE_USED, ROLE_PANORAMA, ROLE_PICTURE } file_role;

typedef struct guarded_file {
    file_identity identity;
    file_role role;
    uint32_t user; /* the model, for ROLE_USED */
    struct guarded_file *children[2];
} guarded_file;

/* The link that leads to the file, or the empty one where it belongs. This is a digital search
 * tree: each bit of the file's number chooses a child, so it stays shallow with no balancing. */
static guarded_file **find(file_guard *guard, file_identity identity) {
    guarded_file **link = &guard->files;
    for (uint64_t bits = identity.number;
         *link && memcmp(&(*link)->identity, &identity, sizeof identity) != 0; bits >>= 1)
        link = &(*link)->children[bits & 1];
    return link;
}

/* A missing file is passed over, and a file keeps its first role. */
static r3d_status add(file_guard *guard, const char *path, file_role role, uint32_t user,
                      r3d_error *error) {
    guarded_file file = {.role = role, .user = user};
    guarded_file **link = system_identify(path, &file.identity) ? find(guard, file.identity) : NULL;
    if (!link || *link)
        return R3D_OK;
    *link = malloc(sizeof file);
    if (!*link)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    **link = file;
    return R3D_OK;
}

r3d_status guard_open(file_guard *guard, const program_options *options, r3d_error *error) {
    *guard = (file_guard){.options = options,
                          .listed = calloc(options->model_count, sizeof *guard->listed)};
    r3d_status status =
        guard->listed ? R3D_OK : r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    for (uint32_t i = 0; i < options->model_count && !status; i++)
        status = add(guard, options->models[i], ROLE_MODEL, i, error);
    if (!status && options->environment == ENVIRONMENT_FILE)
        status = add(guard, options->panorama_path, ROLE_PANORAMA, 0, error);
    return status;
}

static void free_tree(guarded_file *file) {
    if (!file)
        return;
    free_tree(file->children[0]);
    free_tree(file->children[1]);
    free(file);
}

void guard_close(file_guard *guard) {
    free_tree(guard->files);
    free(guard->listed);
}

r3d_status guard_add_files(file_guard *guard, uint32_t model, const r3d_mesh_info *info,
                           r3d_error *error) {
    r3d_status status = R3D_OK;
    for (uint32_t i = 0; i < info->file_count && !status; i++)
        status = add(guard, info->files[i], ROLE_USED, model, error);
    guard->listed[model] |= !status;
    return status;
}

r3d_status guard_add_picture(file_guard *guard, const char *path, r3d_error *error) {
    guard->has_pictures = true;
    return add(guard, path, ROLE_PICTURE, 0, error);
}

static const guarded_file *file_at(file_guard *guard, const char *path) {
    file_identity identity;
    return system_identify(path, &identity) ? *find(guard, identity) : NULL;
}

bool guard_is_stale(file_guard *guard, uint32_t model, const r3d_mesh_info *info) {
    /* A model that read only itself, and missed nothing, looked for nothing. */
    if (!guard->has_pictures || (info->file_count <= 1 && !info->warning_count))
        return false;
    r3d_error error;
    r3d_mesh *mesh =
        load_with_progress(guard->options, guard->options->models[model], R3D_LOAD_FILES, &error);
    const r3d_mesh_info *now = r3d_mesh_get_info(mesh);
    bool stale = !now;
    for (uint32_t i = 0; !stale && i < now->file_count; i++) {
        const guarded_file *file = file_at(guard, now->files[i]);
        stale = file && file->role == ROLE_PICTURE;
    }
    r3d_mesh_destroy(mesh);
    return stale;
}

/* What is missing or is no model names no files. A model that is past a limit may name any. */
static r3d_status list_files(file_guard *guard, uint32_t model, r3d_error *error) {
    r3d_mesh *mesh =
        load_with_progress(guard->options, guard->options->models[model], R3D_LOAD_FILES, error);
    if (!mesh)
        return error->code == R3D_ERROR_MEMORY || error->code == R3D_ERROR_LIMIT ? error->code
                                                                                 : R3D_OK;
    const r3d_status status = guard_add_files(guard, model, r3d_mesh_get_info(mesh), error);
    r3d_mesh_destroy(mesh);
    return status;
}

#define REFUSE(why, ...)                                                                           \
    r3d_error_set(error, R3D_ERROR_FILE, "will not write over %.200s: " why, __VA_ARGS__)

r3d_status guard_check(file_guard *guard, const char *path, bool named_by_user, r3d_error *error) {
    file_identity identity;
    const bool exists = system_identify(path, &identity);
    for (; exists && guard->all_listed < guard->options->model_count; guard->all_listed++)
        if (!guard->listed[guard->all_listed] && list_files(guard, guard->all_listed, error))
            return REFUSE("cannot tell whether another model uses it (%s)", path, error->message);
    const guarded_file *file = exists ? *find(guard, identity) : NULL;
    if (file && file->role == ROLE_USED)
        return REFUSE("it is a file that the model %s uses", path,
                      guard->options->models[file->user]);
    if (file)
        return REFUSE("it is %s", path,
                      file->role == ROLE_MODEL      ? "a model"
                      : file->role == ROLE_PANORAMA ? "the environment"
                                                    : "another picture of this run");
    if (!named_by_user && system_is_link(path))
        return REFUSE("it is a symbolic link; remove it, or name it with -o", path);
    return R3D_OK;
}
