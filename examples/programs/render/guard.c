#include "guard.h"

#include "model.h"
#include "system.h"

#include <stdlib.h>

typedef enum file_role { ROLE_MODEL, ROLE_USED, ROLE_PICTURE } file_role;

typedef struct guarded_file {
    file_identity identity;
    file_role role;
    uint32_t user; /* the model, for ROLE_USED */
} guarded_file;

static int compare_files(const void *first, const void *second) {
    const file_identity a = ((const guarded_file *)first)->identity;
    const file_identity b = ((const guarded_file *)second)->identity;
    if (a.device != b.device)
        return a.device < b.device ? -1 : 1;
    return (a.number > b.number) - (a.number < b.number);
}

/* The files stand in sorted runs, one for each bit of their count, so that adding one seldom sorts
 * many: the logarithmic method of Bentley and Saxe. */
static size_t last_run_length(size_t count) { return count & (~count + 1); }

static const guarded_file *find(const file_guard *guard, file_identity identity) {
    const guarded_file key = {.identity = identity}, *found = NULL;
    for (size_t left = guard->count; left && !found;) {
        const size_t length = last_run_length(left);
        left -= length;
        found = bsearch(&key, guard->files + left, length, sizeof key, compare_files);
    }
    return found;
}

/* A missing file is passed over, and a file keeps its first role. */
static r3d_status add(file_guard *guard, const char *path, file_role role, uint32_t user,
                      r3d_error *error) {
    guarded_file file = {.role = role, .user = user};
    if (!system_identify(path, &file.identity) || find(guard, file.identity))
        return R3D_OK;
    const size_t count = guard->count + 1, length = last_run_length(count);
    guarded_file *files =
        length == count ? realloc(guard->files, 2 * count * sizeof file) : guard->files;
    if (!files)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    files[guard->count++] = file;
    qsort(files + count - length, length, sizeof file, compare_files);
    guard->files = files;
    return R3D_OK;
}

r3d_status guard_open(file_guard *guard, const program_options *options, memory_budget *budget,
                      r3d_error *error) {
    *guard = (file_guard){.options = options,
                          .budget = budget,
                          .listed = calloc(options->model_count, sizeof *guard->listed)};
    r3d_status status =
        guard->listed ? R3D_OK : r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    for (uint32_t i = 0; i < options->model_count && !status; i++)
        status = add(guard, options->models[i], ROLE_MODEL, i, error);
    return status;
}

void guard_close(file_guard *guard) {
    free(guard->files);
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
    return add(guard, path, ROLE_PICTURE, 0, error);
}

/* What is missing or is no model names no files. A model that is past a limit may name any. */
static r3d_status list_files(file_guard *guard, uint32_t model, r3d_error *error) {
    r3d_mesh *mesh = model_load(guard->options, model, R3D_LOAD_FILES, guard->budget, error);
    if (!mesh)
        return error->code == R3D_ERROR_MEMORY || error->code == R3D_ERROR_LIMIT ? error->code
                                                                                 : R3D_OK;
    const r3d_status status = guard_add_files(guard, model, r3d_mesh_get_info(mesh), error);
    r3d_mesh_destroy(mesh);
    return status;
}

#define REFUSE(why, ...)                                                                           \
    r3d_error_set(error, R3D_ERROR_FILE, "will not write over %.200s: " why, __VA_ARGS__)

static r3d_status check_file(file_guard *guard, const char *path, file_identity identity,
                             r3d_error *error) {
    for (; guard->all_listed < guard->options->model_count; guard->all_listed++)
        if (!guard->listed[guard->all_listed] && list_files(guard, guard->all_listed, error))
            return REFUSE("cannot tell whether another model uses it (%s)", path, error->message);
    const guarded_file *file = find(guard, identity);
    if (file && file->role == ROLE_USED)
        return REFUSE("it is a file that the model %s uses", path,
                      guard->options->models[file->user]);
    if (file)
        return REFUSE("it is %s", path,
                      file->role == ROLE_MODEL ? "a model" : "another picture of this run");
    return R3D_OK;
}

r3d_status guard_check(file_guard *guard, const char *path, bool named_by_user, r3d_error *error) {
    file_identity identity;
    const r3d_status status =
        system_identify(path, &identity) ? check_file(guard, path, identity, error) : R3D_OK;
    if (!status && !named_by_user && system_is_link(path))
        return REFUSE("it is a symbolic link; remove it, or name it with -o", path);
    return status;
}
