#include "wanted.h"

#include "print.h"

#include <stdlib.h>

static const char *const kinds[] = {
    [NAME_MATERIAL] = "material", [NAME_PART] = "part", [NAME_VARIANT] = "variant"};

static void add(wanted_names *wanted, name_kind kind, const char *text, size_t length) {
    for (const wanted_name *old = wanted->names; old < wanted->names + wanted->count; old++)
        if (old->kind == kind && old->length == length && memcmp(old->text, text, length) == 0)
            return;
    wanted->names[wanted->count++] = (wanted_name){kind, text, length, false};
}

bool wanted_open(wanted_names *wanted, const program_options *options) {
    const size_t most = (size_t)options->color_count + options->hidden_count + 1;
    *wanted = (wanted_names){.names = calloc(most, sizeof *wanted->names)};
    if (!wanted->names)
        return false;
    if (options->variant)
        add(wanted, NAME_VARIANT, options->variant, strlen(options->variant));
    for (uint32_t i = 0; i < options->color_count; i++)
        add(wanted, NAME_MATERIAL, options->colors[i].name, options->colors[i].name_length);
    for (uint32_t i = 0; i < options->hidden_count; i++)
        add(wanted, NAME_PART, options->hidden[i], strlen(options->hidden[i]));
    return true;
}

void wanted_close(wanted_names *wanted) { free(wanted->names); }

static bool has(const r3d_mesh *mesh, const wanted_name *name) {
    if (name->kind == NAME_PART)
        return r3d_mesh_find_part(mesh, name->text) != R3D_NONE;
    if (name->kind == NAME_VARIANT)
        return r3d_mesh_find_variant(mesh, name->text) != R3D_NONE;
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    for (uint32_t i = 0; i < info->material_count; i++)
        if (material_is_named(&info->materials[i], name->text, name->length))
            return true;
    return false;
}

bool wanted_require(const wanted_names *wanted, const char *model, const r3d_mesh *mesh) {
    for (const wanted_name *name = wanted->names; name < wanted->names + wanted->count; name++) {
        if (has(mesh, name))
            continue;
        r3d_error error;
        r3d_error_set(&error, R3D_ERROR_ARGUMENT, "no %s is named \"%.*s\"", kinds[name->kind],
                      (int)name->length, name->text);
        print_message(model, error.message);
        print_known_names(r3d_mesh_get_info(mesh), name->kind);
        return false;
    }
    return true;
}

uint32_t wanted_search(wanted_names *wanted, const char *model, const r3d_mesh *mesh) {
    uint32_t missing = 0;
    wanted->searched = true;
    for (wanted_name *name = wanted->names; name < wanted->names + wanted->count; name++) {
        if (has(mesh, name)) {
            name->found = true;
            continue;
        }
        r3d_error warning;
        r3d_error_set(&warning, R3D_OK, "%.250s has no %s named \"%.*s\"", model, kinds[name->kind],
                      (int)name->length, name->text);
        print_message("warning", warning.message);
        missing++;
    }
    return missing;
}

bool wanted_all_found(const wanted_names *wanted) {
    bool all = true;
    for (uint32_t i = 0; wanted->searched && i < wanted->count; i++) {
        const wanted_name *name = &wanted->names[i];
        if (name->found)
            continue;
        r3d_error error;
        r3d_error_set(&error, R3D_ERROR_ARGUMENT, "no model has a %s named \"%.*s\"",
                      kinds[name->kind], (int)name->length, name->text);
        print_message(NULL, error.message);
        all = false;
    }
    if (!all)
        print_message("hint", "--info lists each model's materials, parts and variants");
    return all;
}
