/* A mesh's life, and what it knows by name. */
#include "mesh/mesh.h"

#include "base/error.h"

#include <string.h>

r3d_mesh *r3d_mesh_begin(r3d_task *task, r3d_heap heap, const r3d_threads *threads) {
    task->heap = &heap;
    r3d_mesh *mesh = r3d_task_zeroed(task, 1, sizeof *mesh);
    task->heap = NULL;
    if (!mesh)
        return NULL;
    mesh->heap = heap;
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

r3d_mesh *r3d_mesh_end(r3d_task *task, r3d_mesh *mesh, r3d_error *error) {
    r3d_jobs_destroy(task->jobs);
    if (!mesh || task->error.code) {
        if (error)
            *error = task->error;
        r3d_mesh_destroy(mesh);
        return NULL;
    }
    /* Only now, because names that differ in bytes of an unknown code page are different parts. */
    for (uint32_t i = 0; i < mesh->parts.count; i++)
        r3d_make_printable(mesh->parts.items[i]);
    r3d_mesh_info *info = &mesh->info;
    info->materials = mesh->materials;
    info->part_count = mesh->parts.count;
    info->parts = (const char *const *)mesh->parts.items;
    info->warning_count = mesh->warnings.count;
    info->warnings = (const char *const *)mesh->warnings.items;
    info->file_count = mesh->files.count;
    info->files = (const char *const *)mesh->files.items;
    info->bytes = mesh->heap.used;
    return mesh;
}

void r3d_mesh_destroy(r3d_mesh *mesh) {
    if (!mesh)
        return;
    r3d_heap heap = mesh->heap;
    r3d_heap_free_list(&heap, &mesh->owned);
    r3d_names_finish(&heap, &mesh->parts);
    r3d_names_finish(&heap, &mesh->warnings);
    r3d_names_finish(&heap, &mesh->files);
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
    for (uint32_t i = 0; mesh && name && i < mesh->info.part_count; i++)
        if (strcmp(mesh->info.parts[i], name) == 0)
            return i;
    return R3D_NONE;
}

uint32_t r3d_mesh_find_material(const r3d_mesh *mesh, const char *name) {
    for (uint32_t i = 0; mesh && name && i < mesh->info.material_count; i++)
        if (strcmp(mesh->materials[i].name, name) == 0)
            return i;
    return R3D_NONE;
}
