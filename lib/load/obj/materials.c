#include "load/obj/materials.h"

#include "base/text.h"
#include "load/intern.h"
#include "load/obj/colors.h"
#include "load/obj/maps.h"
#include "load/scanner.h"

#include <stdio.h>

uint32_t r3d_obj_add_name(r3d_loader *loader, r3d_obj_name_list *list, const char *name,
                          uint64_t line) {
    return r3d_intern(&loader->task, &list->names, name, strlen(name), &list->lines, &line,
                      sizeof line);
}

void r3d_obj_references_finish(r3d_obj_references *references, r3d_heap *heap) {
    r3d_obj_name_list *const lists[] = {&references->libraries, &references->materials,
                                        &references->other_files};
    for (size_t i = 0; i < 3; i++) {
        r3d_names_finish(heap, &lists[i]->names);
        r3d_heap_free(heap, lists[i]->lines);
    }
}

typedef struct material_loader {
    r3d_loader *loader;
    r3d_mtl_set set;
    bool lacks_library;                   /* which explains any material that is not defined */
    const r3d_mtl_material **definitions; /* of the mesh's materials */
    r3d_mtl_material undefined;
} material_loader;

static material_loader begin(r3d_loader *loader) {
    return (material_loader){.loader = loader,
                             .set.images.loader = loader,
                             .undefined.material = r3d_material_default()};
}

static bool finish(material_loader *m) {
    r3d_heap_free(m->loader->task.heap, m->definitions);
    r3d_mtl_finish(&m->set);
    return !m->loader->task.error.code;
}

/* ---- Libraries ---- */

static bool try_library(material_loader *m, const char *name, r3d_found_file *found) {
    const bool done =
        r3d_find(m->loader, m->loader->folder.text, name, found) && r3d_mtl_read(&m->set, found);
    r3d_input_close(m->loader, &found->input);
    return done;
}

/* Reads NAME.mtl for NAME.obj: when both are renamed, the model still holds the old name. */
static bool try_library_of_same_name(material_loader *m, r3d_path *name) {
    const char *model = r3d_path_name(m->loader->path), *dot = strrchr(model, '.');
    (void)snprintf(name->text, sizeof name->text, "%.*s.mtl",
                   (int)(dot ? (size_t)(dot - model) : strlen(model)), model);
    return try_library(m, name->text, &(r3d_found_file){0});
}

/* Takes the next of several names, which is in quotes, or ends in ".mtl", or is one word. */
static bool next_name(const char **list, r3d_path *name) {
    const char *start = *list + strspn(*list, " \t");
    const bool quoted = *start == '"';
    start += quoted;
    size_t length = strcspn(start, quoted ? "\"" : " \t");
    for (size_t i = 0; !quoted && start[i] && i < sizeof name->text; i++)
        if (r3d_text_starts(start + i, ".mtl") && (!start[i + 4] || r3d_is_blank(start[i + 4]))) {
            length = i + 4;
            break;
        }
    *list = start + length + (quoted && start[length]);
    (void)snprintf(name->text, sizeof name->text, "%.*s", (int)(length & INT32_MAX), start);
    return length > 0 && *start != '#';
}

static void warn_of_missing_library(material_loader *m, const char *name, const char *failure,
                                    uint64_t line) {
    r3d_path same_name;
    const uint32_t known = m->set.libraries.count;
    const bool stands_in =
        try_library_of_same_name(m, &same_name) && m->set.libraries.count > known;
    m->lacks_library |= !stands_in;
    r3d_warn(m->loader, r3d_model_line(m->loader, line), name,
             "the material file '%.100s' %s%s%.60s%s", name, failure, stands_in ? ", so '" : "",
             stands_in ? same_name.text : "", stands_in ? "' is used" : "");
}

/* An mtllib line is one name, or else several. */
static void read_libraries(material_loader *m, const char *list, uint64_t line) {
    enum { MOST_NAMES = 256 };
    r3d_found_file found = {0};
    if (!*list || try_library(m, list, &found))
        return;
    r3d_path name;
    const char *rest = list;
    bool any = false;
    for (uint32_t i = 0; i < MOST_NAMES && next_name(&rest, &name); i++)
        any |= strcmp(name.text, list) != 0 && try_library(m, name.text, &(r3d_found_file){0});
    if (!any)
        warn_of_missing_library(m, list, found.failure, line);
    rest = list;
    for (uint32_t i = 0; any && i < MOST_NAMES && next_name(&rest, &name); i++) {
        found = (r3d_found_file){0};
        if (!try_library(m, name.text, &found))
            warn_of_missing_library(m, name.text, found.failure, line);
    }
}

/* ---- Materials ---- */

/* `index` is in the set, or R3D_NONE. */
static bool add_material(material_loader *m, uint32_t index, const char *name) {
    r3d_task *task = &m->loader->task;
    const uint32_t count = m->loader->mesh->info.material_count;
    if (task->error.code ||
        !r3d_task_reserve(task, &m->definitions, (size_t)count + 1, sizeof(void *)))
        return false;
    m->definitions[count] = index == R3D_NONE ? &m->undefined : &m->set.materials[index];
    r3d_material material = m->definitions[count]->material;
    material.name = *name ? name : "default";
    if (m->definitions[count]->is_matt)
        material.shininess = 0;
    return r3d_mesh_add_material(task, m->loader->mesh, &material) != R3D_NONE;
}

/* Scanners' programs write black for a vertex that has no colour but its texture's. */
static void drop_colors_under_texture(const material_loader *m) {
    r3d_loader *loader = m->loader;
    for (uint32_t i = 0; i < loader->mesh->info.material_count; i++)
        if (r3d_mtl_color_map(m->definitions[i])->line)
            r3d_builder_remove_vertices(&loader->builder, R3D_COLORS);
}

/* Some exporters write d 0 for opaque. That is sure only if nothing at all would show. */
static bool ignore_total_transparency(const material_loader *m) {
    r3d_mesh *mesh = m->loader->mesh;
    for (uint32_t i = 0; i < mesh->info.material_count; i++)
        if (mesh->materials[i].transparency < 1)
            return true;
    for (uint32_t i = 0; i < mesh->info.material_count; i++)
        mesh->materials[i].transparency = 0;
    r3d_path shown;
    const r3d_mtl_material *first = m->definitions[0];
    const r3d_location location = {r3d_display_path(m->loader, first->library, &shown),
                                   first->line};
    return r3d_warn(m->loader, location, NULL,
                    "every material has d 0, which would hide the model, so they are opaque");
}

static bool means_default(const char *name) { return !*name || strcmp(name, "(null)") == 0; }

/* A '#' is a part of the name if a material is so called, and else starts a comment. */
static uint32_t find_definition(const r3d_mtl_set *set, const char *name) {
    const uint32_t exact = r3d_names_find(&set->names, name, strlen(name));
    size_t length = strcspn(name, "#");
    if (exact != R3D_NONE || !name[length] || !length || !r3d_is_blank(name[length - 1]))
        return exact;
    /* "paint #2" is a name as 3ds Max numbers them, which "paint" must not stand in for. */
    if (r3d_is_digit(name[length + 1]))
        return R3D_NONE;
    while (length && r3d_is_blank(name[length - 1]))
        length--;
    return r3d_names_find(&set->names, name, length);
}

/* For a model that names a material and no library. */
static void guess_library(material_loader *m, const r3d_obj_references *references) {
    const r3d_obj_name_list *list = &references->materials;
    uint32_t i = 0;
    while (i < list->names.count && means_default(list->names.items[i]))
        i++;
    r3d_path same_name;
    if (!references->libraries.names.count && i < list->names.count &&
        try_library_of_same_name(m, &same_name))
        r3d_warn(m->loader, r3d_model_line(m->loader, list->lines[i]), NULL,
                 "no mtllib names a file, so '%.100s' is used", same_name.text);
}

static bool choose_materials(material_loader *m, const r3d_obj_references *references) {
    const r3d_obj_name_list *list = &references->materials;
    guess_library(m, references);
    for (uint32_t i = 0; i < list->names.count; i++) {
        const char *name = list->names.items[i];
        const r3d_location location = r3d_model_line(m->loader, list->lines[i]);
        uint32_t index = location.line ? find_definition(&m->set, name) : R3D_NONE;
        /* With no usemtl before any element, a library's only material is the model's. */
        if (!location.line && list->names.count == 1 && m->set.names.count == 1) {
            index = 0;
            name = m->set.names.items[0];
        }
        if (index == R3D_NONE && !means_default(name) && !m->lacks_library)
            r3d_warn(m->loader, location, name,
                     "the material '%.100s' is not defined, so the default is used", name);
        if (!add_material(m, index, name))
            return false;
    }
    return list->names.count > 0;
}

static bool find_files(material_loader *m, const r3d_obj_references *references) {
    r3d_task *task = &m->loader->task;
    const r3d_obj_name_list *libraries = &references->libraries;
    for (uint32_t i = 0; i < libraries->names.count && !task->error.code; i++)
        if (r3d_task_advance(task, task->fraction))
            read_libraries(m, libraries->names.items[i], libraries->lines[i]);
    for (uint32_t i = 0; i < references->other_files.names.count && !task->error.code; i++)
        if (r3d_task_advance(task, task->fraction))
            r3d_find(m->loader, m->loader->folder.text, references->other_files.names.items[i],
                     &(r3d_found_file){.only_lists = true});
    return !task->error.code;
}

bool r3d_obj_load_materials(r3d_loader *loader, const r3d_obj_references *references,
                            bool has_black_colors) {
    material_loader m = begin(loader);
    if (find_files(&m, references) && choose_materials(&m, references) &&
        ignore_total_transparency(&m)) {
        if (has_black_colors)
            drop_colors_under_texture(&m);
        r3d_mtl_load_maps(&m.set.images, m.definitions);
        r3d_mtl_drop_white_emission(loader->mesh->materials, loader->mesh->info.material_count);
    }
    return finish(&m);
}

bool r3d_obj_list_references(r3d_loader *loader, const r3d_obj_references *references,
                             bool names_material) {
    material_loader m = begin(loader);
    r3d_path same_name;
    if (!references->libraries.names.count && names_material)
        try_library_of_same_name(&m, &same_name);
    if (find_files(&m, references))
        r3d_image_set_complete(&m.set.images, loader->task.fraction);
    return finish(&m);
}

bool r3d_obj_load_palette(r3d_loader *loader, r3d_input *input) {
    material_loader m = begin(loader);
    r3d_found_file found = {.input = *input, .failure = "has too long a path"};
    const bool was_read =
        r3d_path_join(&found.path, loader->folder.text, r3d_path_name(loader->path)) &&
        r3d_mtl_read(&m.set, &found);
    *input = found.input;
    const r3d_names *names = &m.set.names;
    bool done = (was_read && names->count) ||
                r3d_fail_at(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, 0), "the file %s",
                            was_read ? "defines no material" : found.failure);
    for (uint32_t i = 0; done && i < names->count; i++)
        done = add_material(&m, i, names->items[i]);
    if (done)
        r3d_mtl_load_maps(&m.set.images, m.definitions);
    return finish(&m);
}
