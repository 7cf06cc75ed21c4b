#include "load/gltf/variants.h"

#include "base/error.h"
#include "load/intern.h"

#include <stdio.h>

static const char EXTENSION[] = "KHR_materials_variants";

typedef struct variant_name {
    char text[256];
} variant_name;

/* One that is empty, or that an earlier variant has, gets the variant's number. */
static variant_name name_of(r3d_json *json, r3d_json_value variant, uint32_t index,
                            const r3d_names *taken) {
    variant_name name;
    const size_t length =
        (size_t)snprintf(name.text, sizeof name.text, "%.200s", r3d_gltf_name(json, variant));
    r3d_make_printable(name.text);
    if (!length || r3d_names_find(taken, name.text, length) != R3D_NONE)
        (void)snprintf(name.text + length, sizeof name.text - length, "%s_%u",
                       length ? "" : "variant", index);
    return name;
}

bool r3d_gltf_variants_init(r3d_gltf_variants *self, r3d_gltf_materials *materials) {
    r3d_json *json = &materials->textures->buffers->document->json;
    r3d_loader *loader = json->loader;
    r3d_names *names = &loader->mesh->variants;
    const r3d_json_value array =
        r3d_json_member(json, r3d_gltf_extension(json, R3D_JSON_ROOT, EXTENSION), "variants");
    *self = (r3d_gltf_variants){.materials = materials};
    self->numbers = r3d_json_alloc(json, r3d_json_length(json, array), sizeof *self->numbers);
    for (r3d_json_value item = r3d_json_first(json, array); item && r3d_json_is_sound(json);
         item = r3d_json_next(json, item), self->count++)
        self->numbers[self->count] =
            r3d_intern_text(&loader->task, names, name_of(json, item, self->count, names).text);
    const char *only = loader->options.only_variant;
    const uint32_t kept = only ? r3d_mesh_find_variant(loader->mesh, only) : R3D_NONE;
    if (!only || (*only && kept == R3D_NONE) || !r3d_json_is_sound(json))
        return r3d_json_is_sound(json);
    self->is_fixed = true;
    r3d_names_finish(loader->task.heap, names);
    for (uint32_t i = 0; i < self->count; i++)
        self->numbers[i] = self->numbers[i] == kept ? 0 : R3D_NONE;
    return kept == R3D_NONE || r3d_intern_text(&loader->task, names, only) != R3D_NONE;
}

/* The mesh's number for an item of a mapping's "variants", or R3D_NONE. */
static uint32_t number_of(const r3d_gltf_variants *self, const r3d_json *json,
                          r3d_json_value item) {
    const uint64_t index = r3d_json_count(json, item, 0);
    if (index < self->count)
        return self->numbers[index];
    r3d_json_fail(json, R3D_ERROR_FORMAT, item, "names variants[%llu], but there are %u",
                  (unsigned long long)index, self->count);
    return R3D_NONE;
}

bool r3d_gltf_choose_materials(const r3d_gltf_variants *self, r3d_json_value primitive,
                               r3d_run *run, r3d_gltf_needs *needs) {
    const r3d_json *json = &self->materials->textures->buffers->document->json;
    r3d_mesh *mesh = json->loader->mesh;
    const r3d_json_value mappings =
        r3d_json_member(json, r3d_gltf_extension(json, primitive, EXTENSION), "mappings");
    run->material =
        self->is_fixed ? R3D_NONE : r3d_gltf_material_of(self->materials, primitive, needs);
    run->mapping = self->is_fixed ? 0 : mappings;
    for (r3d_json_value mapping = r3d_json_first(json, mappings); mapping;
         mapping = r3d_json_next(json, mapping)) {
        const r3d_json_value variants = r3d_json_required(json, mapping, "variants");
        for (r3d_json_value item = r3d_json_first(json, variants); item && r3d_json_is_sound(json);
             item = r3d_json_next(json, item)) {
            const uint32_t key[2] = {mappings, number_of(self, json, item)};
            if (key[1] == R3D_NONE || (self->is_fixed && run->material != R3D_NONE))
                continue;
            const uint32_t material = r3d_gltf_material_of(self->materials, mapping, needs);
            if (self->is_fixed)
                run->material = material;
            else
                r3d_intern(&json->loader->task, &mesh->variant_keys, key, sizeof key,
                           &mesh->variant_materials, &material, sizeof material);
        }
    }
    if (run->material == R3D_NONE)
        run->material = r3d_gltf_material_of(self->materials, primitive, needs);
    return r3d_json_is_sound(json);
}
