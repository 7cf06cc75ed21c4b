#include "image/environment.h"
#include "image/radiance.h"
#include "load/load.h"

static bool read_panorama(r3d_loader *loader, r3d_input *input, r3d_environment **environment) {
    r3d_task *task = &loader->task;
    r3d_radiance_file picture;
    r3d_error cause;
    if (!r3d_task_advance(task, 0) || !r3d_check_model_read(loader, r3d_input_load(loader, input)))
        return false;
    const r3d_bytes file = {input->data + input->start, (size_t)(input->end - input->start)};
    if (r3d_radiance_open(file, &picture, &cause))
        return r3d_task_fail(task, cause.code, "it %s", cause.message);
    const uint32_t most = loader->options.limits.max_texture_size;
    if (picture.width > most || picture.height > most)
        return r3d_task_fail(task, R3D_ERROR_LIMIT,
                             "its size, %ux%u, is past the limit of %u a side", picture.width,
                             picture.height, most);
    float *pixels =
        r3d_task_alloc(task, 3 * (size_t)picture.height + 1, picture.width * sizeof *pixels);
    if (!pixels)
        return false;
    uint8_t *room = (uint8_t *)(pixels + 3 * (size_t)picture.height * picture.width);
    bool good = !r3d_radiance_decode(&picture, room, pixels, &cause) ||
                r3d_task_fail(task, cause.code, "it %s", cause.message);
    if (good && r3d_task_advance(task, 0.5f)) {
        const r3d_environment_desc desc = {picture.width, picture.height, pixels,
                                           loader->options.allocator};
        const r3d_status status =
            r3d_environment_make(&desc, task->heap->limit - task->heap->used + 1, environment);
        task->heap->over_limit = status == R3D_ERROR_LIMIT;
        good = status ? r3d_task_out_of_memory(task) : r3d_task_advance(task, 1);
    }
    r3d_heap_free(task->heap, pixels);
    return good;
}

r3d_environment *r3d_load_hdr(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_loader loader;
    r3d_input input;
    r3d_environment *environment = NULL;
    if (r3d_load_begin(&loader, &input, path, NULL, options))
        (void)read_panorama(&loader, &input, &environment);
    r3d_mesh *nothing = r3d_load_end(&loader, &input, error);
    if (!nothing) {
        r3d_environment_destroy(environment);
        return NULL;
    }
    r3d_mesh_destroy(nothing);
    return environment;
}
