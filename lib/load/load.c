/* The ways in: a model from a path or from memory, and a palette. */
#include "load/find.h"
#include "load/obj/materials.h"

#include <string.h>

static uint64_t limit_or(uint64_t given, uint64_t usual, uint64_t most) {
    const uint64_t limit = given ? given : usual;
    return limit < most ? limit : most;
}

/* `path` is NULL if the caller's was. */
static bool begin(r3d_loader *loader, const char *path, bool in_memory,
                  const r3d_load_options *options) {
    *loader = (r3d_loader){.path = path, .in_memory = in_memory};
    if (options)
        loader->options = *options;
    options = &loader->options;
    loader->uses_disk = !options->files.open && (!in_memory || options->root);
    loader->task = (r3d_task){.subject = path ? r3d_shorten(path) : "r3d_load",
                              .progress = options->progress,
                              .progress_user = options->progress_user};
    if (!path || !*path)
        return r3d_task_fail(&loader->task, R3D_ERROR_ARGUMENT, "the path is %s",
                             path ? "empty" : "NULL");
    if ((uint32_t)options->format > R3D_FORMAT_MAX_TEXT)
        return r3d_task_fail(&loader->task, R3D_ERROR_ARGUMENT, "`format` is no r3d_file_format");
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
    return loader->mesh != NULL;
}

static r3d_mesh *end(r3d_loader *loader, r3d_input *input, r3d_error *error) {
    if (loader->mesh) {
        r3d_input_close(loader, input);
        r3d_find_finish(loader);
        r3d_source_finish(loader->task.heap, &loader->source);
        r3d_names_finish(loader->task.heap, &loader->defects);
    }
    return r3d_mesh_end(&loader->task, loader->mesh, error);
}

static bool open_path(r3d_loader *loader, r3d_input *input) {
    return r3d_model_was_read(loader, r3d_input_open(loader, input, loader->path));
}

static bool read_model(r3d_loader *loader, r3d_input *input) {
    r3d_reader *read = r3d_find_begin(loader) && r3d_task_advance(&loader->task, 0)
                           ? r3d_detect(loader, input)
                           : NULL;
    if (read && loader->options.scope == R3D_LOAD_FILES)
        return (read != r3d_read_obj || r3d_list_obj_files(loader, input)) &&
               r3d_task_advance(&loader->task, 1);
    if (!read || !read(loader, input))
        return false;
    r3d_input_close(loader, input);
    loader->source.doubts_normals = true;
    loader->source.skips_culling = loader->options.draw_once;
    return r3d_mesh_build(&loader->task, loader->mesh, &loader->source) &&
           (!r3d_mesh_is_empty(loader->mesh) ||
            r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                          "nothing is left to draw: every element has a NaN or infinite vertex"));
}

r3d_mesh *r3d_load(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_loader loader;
    r3d_input input = {0};
    if (begin(&loader, path, false, options) && open_path(&loader, &input))
        read_model(&loader, &input);
    return end(&loader, &input, error);
}

r3d_mesh *r3d_load_obj(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_load_options only_obj = options ? *options : (r3d_load_options){0};
    only_obj.format = R3D_FORMAT_OBJ;
    return r3d_load(path, &only_obj, error);
}

r3d_mesh *r3d_load_memory(const void *data, size_t size, const char *name,
                          const r3d_load_options *options, r3d_error *error) {
    if (!data && size) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "r3d_load_memory: `data` is NULL");
        return NULL;
    }
    r3d_loader loader;
    r3d_input input = {.data = data ? data : "", .end = size};
    if (begin(&loader, name && *name ? name : "model", true, options) &&
        r3d_input_check_size(&loader, &input, loader.path))
        read_model(&loader, &input);
    return end(&loader, &input, error);
}

bool r3d_add_plain_triangles(r3d_loader *loader, uint32_t count, const char *part) {
    r3d_task *task = &loader->task;
    r3d_material plain = r3d_material_default();
    plain.name = "default";
    part = *part ? part : "default";
    if (!loader->mesh->info.material_count &&
        r3d_mesh_add_material(task, loader->mesh, &plain) == R3D_NONE)
        return false;
    const r3d_run run = {R3D_TRIANGLES, count,
                         r3d_mesh_add_part(task, loader->mesh, part, strlen(part)), 0,
                         R3D_SMOOTH_BY_ANGLE};
    return r3d_source_add_run(task, &loader->source, run);
}

/* ---- Palettes ---- */

/* A mesh with no geometry holds everything, this included. */
typedef struct palette_body {
    r3d_palette palette;
    r3d_mesh *holder;
} palette_body;

r3d_palette *r3d_load_mtl(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_loader loader;
    r3d_input input = {0};
    palette_body *body = NULL;
    if (begin(&loader, path, false, options) && open_path(&loader, &input) &&
        r3d_find_begin(&loader) && r3d_read_palette(&loader, &input) &&
        r3d_task_advance(&loader.task, 1)) {
        body = r3d_heap_alloc(loader.task.heap, 1, sizeof *body);
        if (!r3d_mesh_own(&loader.task, loader.mesh, body))
            body = NULL;
    }
    r3d_mesh *holder = end(&loader, &input, error);
    if (!holder || !body)
        return NULL;
    const r3d_mesh_info *info = &holder->info;
    *body = (palette_body){
        {info->material_count, info->materials, info->warning_count, info->warnings}, holder};
    return &body->palette;
}

void r3d_palette_destroy(r3d_palette *palette) {
    if (palette)
        r3d_mesh_destroy(((palette_body *)palette)->holder);
}

const r3d_material *r3d_palette_find(const r3d_palette *palette, const char *name) {
    const uint32_t index =
        palette ? r3d_mesh_find_material(((const palette_body *)palette)->holder, name) : R3D_NONE;
    return index == R3D_NONE ? NULL : &palette->materials[index];
}

uint32_t r3d_palette_overrides(const r3d_palette *palette, const r3d_mesh *mesh,
                               r3d_override *overrides, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; mesh && i < mesh->info.material_count; i++) {
        const r3d_material *material = r3d_palette_find(palette, mesh->materials[i].name);
        if (material && overrides && count < capacity)
            overrides[count] = (r3d_override){R3D_ANY, i, *material};
        count += material != NULL;
    }
    return count;
}
