/* A mesh from the caller's arrays. */
#include "mesh/source.h"

#include <string.h>

static uint32_t corners_of(const r3d_mesh_section *section) {
    return section->corners ? section->corners : 3;
}

static r3d_primitive kind_of(const r3d_mesh_section *section) {
    return corners_of(section) < 3 ? (r3d_primitive)section->corners : R3D_TRIANGLES;
}

static uint32_t primitives_of(const r3d_mesh_section *section) {
    const uint32_t corners = corners_of(section);
    return section->index_count / corners * (corners < 3 ? 1 : corners - 2);
}

static bool check_arrays(r3d_task *task, const r3d_mesh_desc *desc) {
    const char *missing = desc->vertex_count && !desc->positions     ? "positions"
                          : desc->section_count && !desc->sections   ? "sections"
                          : desc->material_count && !desc->materials ? "materials"
                                                                     : NULL;
    if (missing)
        return r3d_task_fail(task, R3D_ERROR_ARGUMENT, "`%s` is NULL", missing);
    if (desc->vertex_count > R3D_MOST_VERTICES || desc->index_count > R3D_MOST_PRIMITIVES)
        return r3d_task_fail(task, R3D_ERROR_LIMIT,
                             "%u vertices and %u indices are past the limit of %u each",
                             desc->vertex_count, desc->index_count, R3D_MOST_VERTICES);
    if (!(desc->crease_degrees >= 0 && desc->crease_degrees <= 180))
        return r3d_task_fail(task, R3D_ERROR_ARGUMENT, "`crease_degrees` is not from 0 to 180");
    for (uint32_t i = 0; i < desc->material_count; i++)
        if (r3d_material_fault(&desc->materials[i]))
            return r3d_task_fail(task, R3D_ERROR_ARGUMENT, "material %u %s", i,
                                 r3d_material_fault(&desc->materials[i]));
    for (uint32_t i = 0; i < desc->index_count; i++) {
        const uint32_t index = desc->indices ? desc->indices[i] : i;
        if (index >= desc->vertex_count)
            return r3d_task_fail(task, R3D_ERROR_ARGUMENT,
                                 "index %u is %u, but there are only %u vertices", i, index,
                                 desc->vertex_count);
    }
    return true;
}

static bool check_sections(r3d_task *task, const r3d_mesh_desc *desc) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < desc->section_count; i++) {
        const r3d_mesh_section *section = &desc->sections[i];
        if (section->index_count % corners_of(section))
            return r3d_task_fail(task, R3D_ERROR_ARGUMENT,
                                 "section %u has %u indices, which is no multiple of %u corners", i,
                                 section->index_count, corners_of(section));
        if (section->material && section->material >= desc->material_count)
            return r3d_task_fail(task, R3D_ERROR_ARGUMENT,
                                 "section %u uses material %u, but there are only %u", i,
                                 section->material, desc->material_count);
        total += section->index_count;
    }
    if (total != desc->index_count)
        return r3d_task_fail(task, R3D_ERROR_ARGUMENT,
                             "the sections hold %llu indices, but the mesh has %u",
                             (unsigned long long)total, desc->index_count);
    return true;
}

static bool copy_floats(r3d_task *task, float **copy, const float *given, size_t count) {
    *copy = given ? r3d_task_alloc(task, count, sizeof *given) : NULL;
    if (*copy)
        memcpy(*copy, given, count * sizeof *given);
    return *copy || !given;
}

static bool warn_of_position(r3d_task *task, r3d_mesh *mesh, size_t vertex) {
    r3d_error warning;
    r3d_error_set(
        &warning, R3D_OK,
        "%s: the position of vertex %zu is NaN, infinite or beyond 1e37, so what uses such "
        "a vertex is left out",
        task->subject, vertex);
    return r3d_names_add(task->heap, &mesh->warnings, warning.message, strlen(warning.message)) !=
               R3D_NONE ||
           r3d_task_out_of_memory(task);
}

static bool copy_vertices(r3d_task *task, r3d_mesh *mesh, r3d_source *source,
                          const r3d_mesh_desc *desc) {
    const size_t count = desc->vertex_count;
    source->position_count = desc->vertex_count;
    source->normal_count = desc->normals ? desc->vertex_count : 0;
    source->uv_count = desc->uvs ? desc->vertex_count : 0;
    source->positions = r3d_task_alloc(task, count, sizeof *source->positions);
    if (!source->positions)
        return false;
    for (size_t i = 0; i < count; i++) {
        const float *p = &desc->positions[3 * i];
        source->positions[i] = r3d_vec3_make(p[0], p[1], p[2]);
        if (!r3d_position_is_usable(source->positions[i]) && !mesh->warnings.count &&
            !warn_of_position(task, mesh, i))
            return false;
    }
    return copy_floats(task, &source->normals, desc->normals, 3 * count) &&
           copy_floats(task, &source->uvs, desc->uvs, 2 * count) &&
           copy_floats(task, &source->colors, desc->colors, 3 * count);
}

static bool copy_materials(r3d_task *task, r3d_mesh *mesh, const r3d_mesh_desc *desc) {
    r3d_material plain = r3d_material_default();
    plain.name = "default";
    if (desc->colors)
        plain.diffuse = (r3d_color){1, 1, 1};
    if (!desc->material_count)
        return r3d_mesh_add_material(task, mesh, &plain) != R3D_NONE;
    for (uint32_t i = 0; i < desc->material_count; i++)
        if (r3d_mesh_add_material(task, mesh, &desc->materials[i]) == R3D_NONE)
            return false;
    return true;
}

static bool copy_section(r3d_task *task, r3d_source *source, const r3d_mesh_section *section,
                         const uint32_t *indices, uint32_t first) {
    const uint32_t corners = corners_of(section), kind = kind_of(section);
    const uint32_t fan = corners - kind + 1;
    r3d_primitives *list = &source->lists[kind - 1];
    const size_t total = (size_t)list->count + primitives_of(section);
    if (!r3d_task_reserve(task, &list->positions, total, kind * sizeof(uint32_t)) ||
        !r3d_task_reserve(task, &list->flags, total, 1))
        return false;
    for (uint32_t start = first; start < first + section->index_count; start += corners)
        for (uint32_t i = 0; i < fan; i++, list->count++) {
            list->flags[list->count] = r3d_fan_flags(i, fan);
            for (uint32_t k = 0; k < kind; k++) {
                const uint32_t at = k ? start + i + k : start;
                list->positions[(size_t)list->count * kind + k] = indices ? indices[at] : at;
            }
        }
    return true;
}

static bool copy_sections(r3d_task *task, r3d_mesh *mesh, r3d_source *source,
                          const r3d_mesh_desc *desc) {
    for (uint32_t i = 0, first = 0; i < desc->section_count; i++) {
        const r3d_mesh_section *section = &desc->sections[i];
        const char *name = section->part ? section->part : "default";
        const r3d_run run = {kind_of(section), primitives_of(section),
                             r3d_mesh_add_part(task, mesh, name, strlen(name)), section->material,
                             R3D_SMOOTH_BY_ANGLE};
        if (!r3d_source_add_run(task, source, run) ||
            !copy_section(task, source, section, desc->indices, first))
            return false;
        first += section->index_count;
    }
    return true;
}

r3d_mesh *r3d_mesh_create(const r3d_mesh_desc *desc, r3d_error *error) {
    if (!desc) {
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "r3d_mesh_create: `desc` is NULL");
        return NULL;
    }
    r3d_mesh_desc full = *desc;
    if (!full.indices && !full.index_count)
        full.index_count = full.vertex_count;
    const r3d_mesh_section whole = {.index_count = full.index_count};
    if (!full.section_count) {
        full.section_count = 1;
        full.sections = &whole;
    }
    r3d_task task = {.subject = "r3d_mesh_create"};
    r3d_mesh *mesh = NULL;
    if (check_arrays(&task, &full) && check_sections(&task, &full))
        mesh = r3d_mesh_begin(&task, (r3d_heap){.allocator = full.allocator}, &full.threads);
    if (mesh) {
        r3d_source source = {.crease_degrees = full.crease_degrees};
        if (copy_vertices(&task, mesh, &source, &full) && copy_materials(&task, mesh, &full) &&
            copy_sections(&task, mesh, &source, &full))
            r3d_mesh_build(&task, mesh, &source);
        r3d_source_finish(task.heap, &source);
    }
    return r3d_mesh_end(&task, mesh, error);
}
