/* A mesh's life, and what it knows by name. */
#include "mesh/mesh.h"

#include "base/error.h"
#include "base/hash.h"

#include <string.h>

r3d_mesh *r3d_mesh_begin(r3d_task *task, r3d_heap heap, const r3d_threads *threads) {
    task->heap = &heap;
    r3d_mesh *mesh = r3d_task_zeroed(task, 1, sizeof *mesh);
    task->heap = NULL;
    if (!mesh)
        return NULL;
    mesh->heap = heap;
    mesh->self = mesh;
    mesh->info.up = (r3d_vec3){0, 1, 0};
    task->heap = &mesh->heap;
    task->jobs = r3d_jobs_create(task->heap, threads, &task->error);
    if (task->jobs)
        return mesh;
    if (task->error.code == R3D_ERROR_MEMORY)
        r3d_task_out_of_memory(task);
    r3d_mesh_destroy(mesh);
    return NULL;
}

static const char *name_of(const r3d_mesh *mesh, bool of_part, uint32_t index) {
    return of_part ? mesh->parts.items[index] : mesh->materials[index].name;
}

static r3d_probe search(const r3d_mesh *mesh, bool of_part, const char *name) {
    r3d_probe probe = r3d_table_probe(of_part ? mesh->parts_by_name : mesh->materials_by_name,
                                      r3d_hash_bytes(name, strlen(name)));
    while (r3d_probe_next(&probe) && strcmp(name_of(mesh, of_part, probe.item), name) != 0) {
    }
    return probe;
}

static void index_names(r3d_task *task, r3d_mesh *mesh, bool of_part, uint32_t count) {
    const size_t size = r3d_table_size(count);
    uint32_t *slots = r3d_heap_alloc(task->heap, size, sizeof *slots);
    if (!r3d_mesh_own(task, mesh, slots))
        return;
    *(of_part ? &mesh->parts_by_name : &mesh->materials_by_name) = r3d_table_make(slots, size);
    for (uint32_t i = 0; i < count; i++) {
        const r3d_probe probe = search(mesh, of_part, name_of(mesh, of_part, i));
        r3d_probe_add(&probe, i);
    }
}

bool r3d_mesh_publish(r3d_task *task, r3d_mesh *mesh) {
    if (!mesh->parts_by_name.slots) {
        /* Only now: names that differ in bytes of an unknown code page are different parts. */
        for (uint32_t i = 0; i < mesh->parts.count; i++)
            r3d_make_printable(mesh->parts.items[i]);
        index_names(task, mesh, true, mesh->parts.count);
        index_names(task, mesh, false, mesh->info.material_count);
    }
    r3d_mesh_info *info = &mesh->info;
    info->materials = mesh->materials;
    info->part_count = mesh->parts.count;
    info->parts = (const char *const *)mesh->parts.items;
    info->warning_count = mesh->warnings.count;
    info->warnings = (const char *const *)mesh->warnings.items;
    info->file_count = mesh->files.count;
    info->files = (const char *const *)mesh->files.items;
    info->variant_count = mesh->variants.count;
    info->variants = (const char *const *)mesh->variants.items;
    info->bytes = mesh->heap.used;
    return !task->error.code;
}

r3d_mesh *r3d_mesh_end(r3d_task *task, r3d_mesh *mesh, r3d_error *error) {
    r3d_jobs_destroy(task->jobs);
    if (mesh && !task->error.code && r3d_mesh_publish(task, mesh))
        return mesh;
    if (error)
        *error = task->error;
    r3d_mesh_destroy(mesh);
    return NULL;
}

void r3d_mesh_destroy(r3d_mesh *mesh) {
    if (!mesh)
        return;
    r3d_heap heap = mesh->heap;
    r3d_heap_free_list(&heap, &mesh->owned);
    r3d_heap_free_list(&heap, &mesh->topology_blocks);
    r3d_names_finish(&heap, &mesh->parts);
    r3d_names_finish(&heap, &mesh->warnings);
    r3d_names_finish(&heap, &mesh->files);
    r3d_names_finish(&heap, &mesh->variants);
    r3d_names_finish(&heap, &mesh->variant_keys);
    r3d_heap_free(&heap, mesh->variant_materials);
    r3d_heap_free(&heap, mesh->part_links);
    r3d_heap_free(&heap, mesh->materials);
    r3d_heap_free(&heap, mesh->groups);
    r3d_heap_free(&heap, mesh->instances);
    r3d_heap_free(&heap, mesh->nodes);
    r3d_heap_free(&heap, mesh->meshlets);
    r3d_heap_free(&heap, mesh);
}

bool r3d_mesh_own(r3d_task *task, r3d_mesh *mesh, void *block) {
    return r3d_heap_link(task->heap, &mesh->owned, block) || r3d_task_out_of_memory(task);
}

uint32_t r3d_mesh_add_part(r3d_task *task, r3d_mesh *mesh, const char *name, size_t length) {
    const uint32_t part = r3d_names_add(task->heap, &mesh->parts, name, length);
    if (part == R3D_NONE)
        r3d_task_out_of_memory(task);
    return part;
}

uint32_t r3d_mesh_add_material(r3d_task *task, r3d_mesh *mesh, const r3d_material *material) {
    const uint32_t index = mesh->info.material_count;
    const char *given = material->name ? material->name : "";
    char *name = r3d_copy_text(task->heap, given, strlen(given));
    if (!r3d_mesh_own(task, mesh, name) ||
        !r3d_task_reserve(task, &mesh->materials, (size_t)index + 1, sizeof *material))
        return R3D_NONE;
    r3d_make_printable(name);
    mesh->materials[index] = *material;
    mesh->materials[index].name = name;
    return mesh->info.material_count++;
}

const r3d_mesh_info *r3d_mesh_get_info(const r3d_mesh *mesh) { return mesh ? &mesh->info : NULL; }

uint32_t r3d_mesh_find_part(const r3d_mesh *mesh, const char *name) {
    return mesh && name ? search(mesh, true, name).item : R3D_NONE;
}

uint32_t r3d_mesh_find_material(const r3d_mesh *mesh, const char *name) {
    return mesh && name ? search(mesh, false, name).item : R3D_NONE;
}

uint32_t r3d_mesh_find_variant(const r3d_mesh *mesh, const char *name) {
    return mesh && name ? r3d_names_find(&mesh->variants, name, strlen(name)) : R3D_NONE;
}

bool r3d_is_within(const r3d_mesh *mesh, const r3d_instance *instance, uint32_t part) {
    r3d_part_link link = r3d_first_part(mesh, instance);
    while (link.part != part)
        if (!r3d_next_part(mesh, &link))
            return false;
    return true;
}

uint32_t r3d_variant_material(const r3d_mesh *mesh, const r3d_group *group, const char *variant) {
    const uint32_t key[2] = {group->mapping, r3d_mesh_find_variant(mesh, variant)};
    const uint32_t index = r3d_names_find(&mesh->variant_keys, key, sizeof key);
    return index == R3D_NONE ? group->material : mesh->variant_materials[index];
}
