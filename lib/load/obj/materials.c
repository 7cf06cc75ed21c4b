/* Finds a model's MTL files, and makes its materials from what they define. */
#include "load/obj/materials.h"

#include "base/text.h"
#include "load/find.h"
#include "load/lines.h"
#include "load/obj/maps.h"

#include <stdio.h>

uint32_t r3d_wish(r3d_loader *loader, r3d_wish_list *list, const char *name, uint64_t line) {
    const uint32_t known = list->names.count;
    if (!r3d_task_reserve(&loader->task, &list->lines, (size_t)known + 1, sizeof *list->lines))
        return R3D_NONE;
    const uint32_t index = r3d_names_add(loader->task.heap, &list->names, name, strlen(name));
    if (index == known)
        list->lines[index] = line;
    if (index == R3D_NONE)
        r3d_task_out_of_memory(&loader->task);
    return index;
}

void r3d_wishes_finish(r3d_wishes *wishes, r3d_heap *heap) {
    r3d_wish_list *const lists[] = {&wishes->libraries, &wishes->materials, &wishes->others};
    for (size_t i = 0; i < 3; i++) {
        r3d_names_finish(heap, &lists[i]->names);
        r3d_heap_free(heap, lists[i]->lines);
    }
}

static void finish_catalog(r3d_catalog *catalog, r3d_heap *heap) {
    r3d_names_finish(heap, &catalog->libraries);
    r3d_names_finish(heap, &catalog->names);
    r3d_names_finish(heap, &catalog->map_names);
    r3d_names_finish(heap, &catalog->mentions);
    r3d_heap_free(heap, catalog->definitions);
}

/* ---- Libraries ---- */

typedef struct gathering {
    r3d_loader *loader;
    r3d_catalog catalog;
    bool lacks_library; /* which explains any material that is not defined */
    r3d_found found;
} gathering;

/* Reads an MTL file, unless it has been. Returns false with the reason in `found`. */
static bool read_library(gathering *g, r3d_input *input, const char *path) {
    r3d_loader *loader = g->loader;
    const uint32_t known = g->catalog.libraries.count;
    if (r3d_names_find(&g->catalog.libraries, path, strlen(path)) != R3D_NONE)
        return true;
    char head[513] = "";
    const char *failure = r3d_input_decode(loader, input);
    const uint64_t length = input->end - input->start;
    const size_t size = length < sizeof head ? (size_t)length : sizeof head - 1;
    failure = failure ? failure : r3d_input_read(input, input->start, head, size);
    const char *stranger = failure ? NULL : r3d_describe_file(head, size);
    if (!failure && !stranger && r3d_detect_binary(head, size))
        stranger = "binary data, or UTF-16 with no byte order mark";
    if (failure || stranger) {
        (void)snprintf(g->found.failure, sizeof g->found.failure, "%s %s",
                       failure ? "cannot be read:" : "is", failure ? failure : stranger);
        return false;
    }
    if (r3d_names_add(loader->task.heap, &g->catalog.libraries, path, strlen(path)) == R3D_NONE)
        return r3d_task_out_of_memory(&loader->task);
    r3d_path shown;
    r3d_show_path(loader, path, &shown);
    return r3d_read_mtl(loader, &g->catalog, input, head, known, shown.text);
}

static bool try_library(gathering *g, const char *name) {
    const bool done = r3d_find(g->loader, g->loader->folder.text, name, &g->found) &&
                      read_library(g, &g->found.input, g->found.path.text);
    r3d_input_close(g->loader, &g->found.input);
    return done;
}

/* Reads NAME.mtl for NAME.obj: when both are renamed, the model still holds the old name. */
static bool try_namesake(gathering *g, r3d_path *name) {
    const char *model = r3d_path_name(g->loader->path), *dot = strrchr(model, '.');
    (void)snprintf(name->text, sizeof name->text, "%.*s.mtl",
                   (int)(dot ? (size_t)(dot - model) : strlen(model)), model);
    return try_library(g, name->text);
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

static void excuse_library(gathering *g, const char *name, const char *failure, uint64_t line) {
    const r3d_place place = r3d_model_line(g->loader, line);
    char reason[sizeof g->found.failure];
    (void)snprintf(reason, sizeof reason, "%s", failure);
    r3d_path namesake;
    const uint32_t known = g->catalog.libraries.count;
    const bool stands_in = try_namesake(g, &namesake) && g->catalog.libraries.count > known;
    g->lacks_library |= !stands_in;
    r3d_forgive(g->loader, place, name, "the material file '%.100s' %s%s%.60s%s", name, reason,
                stands_in ? ", so '" : "", stands_in ? namesake.text : "",
                stands_in ? "' is used" : "");
}

/* An mtllib line is one name, or else several. */
static void read_libraries(gathering *g, const char *list, uint64_t line) {
    enum { MOST_NAMES = 256 };
    if (!*list || try_library(g, list))
        return;
    char failure[sizeof g->found.failure];
    memcpy(failure, g->found.failure, sizeof failure);
    r3d_path name;
    const char *rest = list;
    bool any = false;
    for (uint32_t i = 0; i < MOST_NAMES && next_name(&rest, &name); i++)
        any |= strcmp(name.text, list) != 0 && try_library(g, name.text);
    if (!any)
        excuse_library(g, list, failure, line);
    rest = list;
    for (uint32_t i = 0; any && i < MOST_NAMES && next_name(&rest, &name); i++)
        if (!try_library(g, name.text))
            excuse_library(g, name.text, g->found.failure, line);
}

/* ---- Materials ---- */

static bool add_material(r3d_loader *loader, const r3d_definition *definition, const char *name) {
    r3d_material material = definition ? definition->material : r3d_material_default();
    material.name = *name ? name : "default";
    if (definition && definition->is_matt)
        material.shininess = 0;
    return r3d_mesh_add_material(&loader->task, loader->mesh, &material) != R3D_NONE;
}

static const r3d_definition *definition_at(const gathering *g, uint32_t index) {
    return index == R3D_NONE ? NULL : &g->catalog.definitions[index];
}

static bool finish_materials(gathering *g, const uint32_t *chosen) {
    r3d_mesh *mesh = g->loader->mesh;
    r3d_task *task = &g->loader->task;
    r3d_map_colors *maps = r3d_task_alloc(task, mesh->info.material_count, sizeof *maps);
    const bool done = maps && r3d_load_maps(g->loader, &g->catalog, chosen, maps);
    for (uint32_t i = 0; done && i < mesh->info.material_count; i++)
        r3d_settle_colors(&mesh->materials[i], definition_at(g, chosen[i]), &maps[i],
                          g->loader->source.colors != NULL);
    r3d_heap_free(task->heap, maps);
    return done;
}

/* Scanners' programs write black for a vertex that has no colour but its texture's. */
static void drop_colors_under_texture(gathering *g, const uint32_t *chosen) {
    r3d_loader *loader = g->loader;
    for (uint32_t i = 0; i < loader->mesh->info.material_count; i++)
        if (chosen[i] != R3D_NONE && r3d_color_map(definition_at(g, chosen[i]))->name) {
            r3d_heap_free(loader->task.heap, loader->source.colors);
            loader->source.colors = NULL;
        }
}

/* Some exporters write d 0 for opaque. That is sure only if nothing at all would show. */
static bool reveal(gathering *g, const uint32_t *chosen) {
    r3d_mesh *mesh = g->loader->mesh;
    if (!g->catalog.definitions || !mesh->info.material_count)
        return true;
    for (uint32_t i = 0; i < mesh->info.material_count; i++)
        if (mesh->materials[i].transparency < 1)
            return true;
    for (uint32_t i = 0; i < mesh->info.material_count; i++)
        mesh->materials[i].transparency = 0;
    const r3d_definition *first = &g->catalog.definitions[chosen[0]];
    r3d_path shown;
    r3d_show_path(g->loader, g->catalog.libraries.items[first->library], &shown);
    return r3d_forgive(g->loader, (r3d_place){shown.text, first->line}, NULL,
                       "every material has d 0, which would hide the model, so they are opaque");
}

static bool means_default(const char *name) { return !*name || strcmp(name, "(null)") == 0; }

/* A '#' is a part of the name if a material is so called, and else starts a comment. */
static uint32_t find_definition(const r3d_catalog *catalog, const char *name) {
    const uint32_t exact = r3d_names_find(&catalog->names, name, strlen(name));
    size_t length = strcspn(name, "#");
    if (exact != R3D_NONE || !name[length] || !length || !r3d_is_blank(name[length - 1]))
        return exact;
    /* "paint #2" is a name as 3ds Max numbers them, which "paint" must not stand in for. */
    if (r3d_is_digit(name[length + 1]))
        return R3D_NONE;
    while (length && r3d_is_blank(name[length - 1]))
        length--;
    return r3d_names_find(&catalog->names, name, length);
}

static bool choose_materials(gathering *g, const r3d_wishes *wishes, uint32_t *chosen) {
    const r3d_wish_list *list = &wishes->materials;
    bool has_looked = wishes->libraries.names.count > 0;
    for (uint32_t i = 0; i < list->names.count; i++) {
        const char *name = list->names.items[i];
        const r3d_place place = r3d_model_line(g->loader, list->lines[i]);
        r3d_path namesake;
        if (!has_looked && !means_default(name)) {
            has_looked = true;
            if (try_namesake(g, &namesake))
                r3d_forgive(g->loader, place, NULL, "no mtllib names a file, so '%.100s' is used",
                            namesake.text);
        }
        chosen[i] = place.line ? find_definition(&g->catalog, name) : R3D_NONE;
        /* With no usemtl before any element, a library's only material is the model's. */
        if (!place.line && list->names.count == 1 && g->catalog.names.count == 1) {
            chosen[i] = 0;
            name = g->catalog.names.items[0];
        }
        if (chosen[i] == R3D_NONE && !means_default(name) && !g->lacks_library)
            r3d_forgive(g->loader, place, name,
                        "the material '%.100s' is not defined, so the default is used", name);
        if (g->loader->task.error.code ||
            !add_material(g->loader, definition_at(g, chosen[i]), name))
            return false;
    }
    return true;
}

static bool gather_files(gathering *g, const r3d_wishes *wishes) {
    r3d_task *task = &g->loader->task;
    const r3d_wish_list *libraries = &wishes->libraries;
    for (uint32_t i = 0; i < libraries->names.count && !task->error.code; i++)
        if (r3d_task_advance(task, task->fraction))
            read_libraries(g, libraries->names.items[i], libraries->lines[i]);
    g->found.only_lists = true;
    for (uint32_t i = 0; i < wishes->others.names.count && !task->error.code; i++)
        if (r3d_task_advance(task, task->fraction))
            r3d_find(g->loader, g->loader->folder.text, wishes->others.names.items[i], &g->found);
    g->found.only_lists = false;
    return !task->error.code;
}

bool r3d_grant_wishes(r3d_loader *loader, const r3d_wishes *wishes) {
    r3d_task *task = &loader->task;
    gathering g = {.loader = loader};
    uint32_t *chosen = gather_files(&g, wishes)
                           ? r3d_task_alloc(task, wishes->materials.names.count, sizeof *chosen)
                           : NULL;
    bool done = chosen && choose_materials(&g, wishes, chosen) && reveal(&g, chosen);
    if (done && wishes->has_black_colors)
        drop_colors_under_texture(&g, chosen);
    done = done && finish_materials(&g, chosen);
    if (done)
        r3d_settle_emission(loader->mesh->materials, loader->mesh->info.material_count);
    r3d_heap_free(task->heap, chosen);
    finish_catalog(&g.catalog, task->heap);
    return done;
}

bool r3d_list_wished_files(r3d_loader *loader, const r3d_wishes *wishes) {
    gathering g = {.loader = loader};
    r3d_path namesake;
    if (!wishes->libraries.names.count && wishes->materials.names.count)
        try_namesake(&g, &namesake);
    const bool done = gather_files(&g, wishes) && r3d_load_maps(loader, &g.catalog, NULL, NULL);
    finish_catalog(&g.catalog, loader->task.heap);
    return done;
}

bool r3d_read_palette(r3d_loader *loader, r3d_input *input) {
    r3d_task *task = &loader->task;
    gathering g = {.loader = loader, .found.failure = "has too long a path"};
    const bool was_read =
        r3d_path_join(&g.found.path, loader->folder.text, r3d_path_name(loader->path)) &&
        read_library(&g, input, g.found.path.text);
    const uint32_t count = g.catalog.names.count;
    if (!task->error.code && (!was_read || !count))
        r3d_task_fail(task, R3D_ERROR_FORMAT, "the file %s",
                      was_read ? "defines no material" : g.found.failure);
    uint32_t *chosen = task->error.code ? NULL : r3d_task_alloc(task, count, sizeof *chosen);
    bool done = chosen != NULL;
    for (uint32_t i = 0; done && i < count; i++) {
        chosen[i] = i;
        done = add_material(loader, &g.catalog.definitions[i], g.catalog.names.items[i]);
    }
    done = done && finish_materials(&g, chosen);
    r3d_heap_free(task->heap, chosen);
    finish_catalog(&g.catalog, task->heap);
    return done;
}
