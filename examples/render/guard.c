#include "guard.h"

#include "model.h"
#include "system.h"

#include <stdlib.h>

typedef enum file_role { ROLE_NONE, ROLE_MODEL, ROLE_USED, ROLE_PICTURE } file_role;

typedef struct guarded_file {
    file_identity identity;
    file_role role;
    uint32_t user; /* the model, for ROLE_USED */
} guarded_file;

/* The file's slot, or the empty one in which it belongs. `capacity` is a power of two. */
static guarded_file *find_slot(guarded_file *files, size_t capacity, file_identity identity) {
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = (size_t)((identity.device * golden + identity.number) * golden >> 32);; i++) {
        guarded_file *slot = &files[i & (capacity - 1)];
        if (!slot->role ||
            (slot->identity.device == identity.device && slot->identity.number == identity.number))
            return slot;
    }
}

static r3d_status grow(file_guard *guard, r3d_error *error) {
    const size_t capacity = guard->capacity ? 2 * guard->capacity : 16;
    guarded_file *files = calloc(capacity, sizeof *files);
    if (!files)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < guard->capacity; i++)
        if (guard->files[i].role)
            *find_slot(files, capacity, guard->files[i].identity) = guard->files[i];
    free(guard->files);
    guard->files = files;
    guard->capacity = capacity;
    return R3D_OK;
}

/* A missing file is passed over, and a file keeps its first role. */
static r3d_status add(file_guard *guard, const char *path, file_role role, uint32_t user,
                      r3d_error *error) {
    guarded_file file = {.role = role, .user = user};
    if (!system_identify(path, &file.identity))
        return R3D_OK;
    const r3d_status status = 2 * guard->count < guard->capacity ? R3D_OK : grow(guard, error);
    guarded_file *slot = status ? NULL : find_slot(guard->files, guard->capacity, file.identity);
    if (slot && !slot->role) {
        *slot = file;
        guard->count++;
    }
    return status;
}

r3d_status guard_open(file_guard *guard, const render_options *options, memory_budget *budget,
                      r3d_error *error) {
    *guard = (file_guard){.options = options,
                          .budget = budget,
                          .listed = calloc(options->model_count, sizeof *guard->listed)};
    r3d_status status = guard->listed ? grow(guard, error)
                                      : r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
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
    const guarded_file *file = find_slot(guard->files, guard->capacity, identity);
    if (file->role == ROLE_USED)
        return REFUSE("it is a file that the model %s uses", path,
                      guard->options->models[file->user]);
    if (file->role)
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
