#include "load/load.h"

#include "load/detect.h"
#include "load/find.h"

static uint64_t limit_or(uint64_t given, uint64_t usual, uint64_t most) {
    const uint64_t limit = given ? given : usual;
    return limit < most ? limit : most;
}

bool r3d_load_begin(r3d_loader *loader, r3d_input *input, const char *path, const r3d_bytes *memory,
                    const r3d_load_options *options) {
    *loader = (r3d_loader){.path = path, .in_memory = memory != NULL};
    *input = memory ? (r3d_input){.data = memory->data, .end = memory->size} : (r3d_input){0};
    if (options)
        loader->options = *options;
    options = &loader->options;
    loader->uses_disk = !options->files.open && (!memory || options->root);
    loader->task = (r3d_task){.subject = path ? r3d_path_tail(path) : "r3d_load",
                              .progress = options->progress,
                              .progress_user = options->progress_user};
    if (!path || !*path)
        return r3d_task_fail(&loader->task, R3D_ERROR_ARGUMENT, "the path is %s",
                             path ? "empty" : "NULL");
    if ((uint32_t)options->scope > R3D_LOAD_FILES)
        return r3d_task_fail(&loader->task, R3D_ERROR_ARGUMENT, "`scope` is no r3d_load_scope");
    for (uint32_t i = 0; i < options->decoder_count; i++) {
        const r3d_image_decoder *decoder = options->decoders ? options->decoders[i] : NULL;
        if (!decoder || !decoder->recognizes || !decoder->read_size || !decoder->decode)
            return r3d_task_fail(&loader->task, R3D_ERROR_ARGUMENT,
                                 "decoder %u is NULL, or lacks one of its calls", i);
    }
    const uint64_t gib = 1u << 30;
    const r3d_limits given = options->limits;
    loader->options.limits =
        (r3d_limits){limit_or(given.max_file_size, 16 * gib, UINT64_C(1) << 48),
                     (uint32_t)limit_or(given.max_vertices, 200000000, R3D_MOST_VERTICES),
                     (uint32_t)limit_or(given.max_triangles, 400000000, R3D_MOST_PRIMITIVES),
                     (uint32_t)limit_or(given.max_texture_size, 16384, R3D_MAX_TEXTURE_SIZE),
                     limit_or(given.max_memory, 16 * gib, SIZE_MAX)};
    const r3d_heap heap = {.allocator = options->allocator,
                           .limit = (size_t)options->limits.max_memory};
    loader->mesh = r3d_mesh_begin(&loader->task, heap, &options->threads);
    loader->builder =
        (r3d_builder){.task = &loader->task,
                      .mesh = loader->mesh,
                      .options = {.orients_normals = true, .skips_culling = options->draw_once},
                      .max_vertices = options->limits.max_vertices,
                      .max_triangles = options->limits.max_triangles};
    return loader->mesh &&
           (memory ? r3d_input_check_size(loader, input, path)
                   : r3d_check_model_read(loader, r3d_input_open(loader, input, path))) &&
           r3d_find_begin(loader);
}

r3d_mesh *r3d_load_end(r3d_loader *loader, r3d_input *input, r3d_error *error) {
    if (loader->mesh) {
        r3d_input_close(loader, input);
        r3d_folders_finish(&loader->folders, loader->task.heap);
        r3d_names_finish(loader->task.heap, &loader->neighbors);
        r3d_heap_free(loader->task.heap, loader->texture_sizes);
        r3d_builder_finish(&loader->builder);
        r3d_names_finish(loader->task.heap, &loader->warning_keys);
    }
    return r3d_mesh_end(&loader->task, loader->mesh, error);
}

static bool read_model(r3d_loader *loader, r3d_input *input, const r3d_format *const *formats) {
    const r3d_format_reader *reader =
        r3d_task_advance(&loader->task, 0) ? r3d_detect_format(loader, input, formats) : NULL;
    if (reader && loader->options.scope == R3D_LOAD_FILES)
        return (!reader->lists_files || reader->read(loader, input)) &&
               r3d_task_advance(&loader->task, 1);
    if (!reader || !reader->read(loader, input))
        return false;
    r3d_input_close(loader, input);
    return r3d_builder_build(&loader->builder) &&
           (!r3d_mesh_is_empty(loader->mesh) ||
            r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                          "nothing is left to draw: every element has a NaN or infinite vertex"));
}

r3d_mesh *r3d_load_model(const r3d_format *const *formats, const char *path,
                         const r3d_bytes *memory, const r3d_load_options *options,
                         r3d_error *error) {
    const r3d_format *const *forced = formats;
    while (options && options->format && *forced && (*forced)->id != options->format)
        forced++;
    if (!*forced) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "r3d_load: `format` is no r3d_file_format");
        return NULL;
    }
    r3d_loader loader;
    r3d_input input;
    if (r3d_load_begin(&loader, &input, path, memory, options))
        read_model(&loader, &input, formats);
    return r3d_load_end(&loader, &input, error);
}

r3d_mesh *r3d_load_only(const r3d_format *format, const char *path, const r3d_load_options *options,
                        r3d_error *error) {
    const r3d_format *const formats[] = {format, NULL};
    r3d_load_options only = options ? *options : (r3d_load_options){0};
    only.format = format->id;
    return r3d_load_model(formats, path, NULL, &only, error);
}
