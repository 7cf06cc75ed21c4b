/* A mesh from the caller's arrays. */
#include "mesh/builder.h"
#include "mesh/update.h"

#define REFUSE(...) r3d_task_fail(task, R3D_ERROR_ARGUMENT, __VA_ARGS__)

/* The sections that start at one of them and are built together. */
typedef struct section_range {
    uint32_t end;      /* 0 if no node starts here */
    uint32_t geometry; /* the builder's number for them */
} section_range;

typedef struct mesh_creator {
    r3d_builder builder;
    const r3d_mesh_desc *desc;
    uint32_t next_index;
    /* With nodes, a geometry takes only the vertices that it uses, so that it costs no more for
     * there being others. Without, these are NULL. */
    uint32_t *used;    /* the caller's number for each of the geometry's vertices */
    uint32_t *numbers; /* the other way round, for those in `used` */
    uint32_t used_count;
} mesh_creator;

static uint32_t corners_of(const r3d_mesh_section *section) {
    return section->corners ? section->corners : 3;
}

static uint32_t sections_of(const r3d_mesh_node *node) {
    return node->section_count ? node->section_count : 1;
}

static bool check_arrays(r3d_task *task, const r3d_mesh_desc *desc) {
    const char *missing = desc->vertex_count && !desc->positions     ? "positions"
                          : desc->section_count && !desc->sections   ? "sections"
                          : desc->material_count && !desc->materials ? "materials"
                          : desc->node_count && !desc->nodes         ? "nodes"
                                                                     : NULL;
    if (missing)
        return REFUSE("`%s` is NULL", missing);
    if (desc->vertex_count > R3D_MOST_VERTICES || desc->index_count > R3D_MOST_PRIMITIVES)
        return r3d_task_fail(task, R3D_ERROR_LIMIT,
                             "%u vertices and %u indices are past the limit of %u each",
                             desc->vertex_count, desc->index_count, R3D_MOST_VERTICES);
    if (!(desc->crease_degrees >= 0 && desc->crease_degrees <= 180))
        return REFUSE("`crease_degrees` is not from 0 to 180");
    if (desc->updatable && desc->node_count)
        return REFUSE("a mesh with nodes cannot be updatable");
    for (uint32_t i = 0; i < desc->material_count; i++)
        if (r3d_material_fault(&desc->materials[i]))
            return REFUSE("material %u %s", i, r3d_material_fault(&desc->materials[i]));
    for (uint32_t i = 0; i < desc->index_count; i++) {
        const uint32_t index = desc->indices ? desc->indices[i] : i;
        if (index >= desc->vertex_count)
            return REFUSE("index %u is %u, but there are only %u vertices", i, index,
                          desc->vertex_count);
    }
    return true;
}

static bool check_sections(r3d_task *task, const r3d_mesh_desc *desc) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < desc->section_count; i++) {
        const r3d_mesh_section *section = &desc->sections[i];
        if (section->index_count % corners_of(section))
            return REFUSE("section %u has %u indices, which is no multiple of %u corners", i,
                          section->index_count, corners_of(section));
        if (section->material && section->material >= desc->material_count)
            return REFUSE("section %u uses material %u, but there are only %u", i,
                          section->material, desc->material_count);
        total += section->index_count;
    }
    return total == desc->index_count ||
           REFUSE("the sections hold %llu indices, but the mesh has %u", (unsigned long long)total,
                  desc->index_count);
}

static bool find_ranges(r3d_task *task, const r3d_mesh_desc *desc, section_range *ranges) {
    uint32_t shared = R3D_NONE;
    for (uint32_t i = 0; i < desc->node_count; i++) {
        const r3d_mesh_node *node = &desc->nodes[i];
        const uint64_t end = (uint64_t)node->first_section + sections_of(node);
        const char *fault = r3d_matrix_fault(&node->matrix);
        if (fault)
            return REFUSE("the matrix of node %u %s", i, fault);
        if (end > desc->section_count)
            return REFUSE("node %u draws section %llu, but there are only %u", i,
                          (unsigned long long)end - 1, desc->section_count);
        section_range *range = &ranges[node->first_section];
        shared = range->end && range->end != end ? node->first_section : shared;
        range->end = (uint32_t)end;
    }
    for (uint32_t i = 0, end = 0; i < desc->section_count; i++) {
        shared = ranges[i].end && i < end ? i : shared;
        end = ranges[i].end ? ranges[i].end : end;
    }
    return shared == R3D_NONE ||
           REFUSE("two nodes share section %u, but not all their sections", shared);
}

static bool add_materials(r3d_task *task, r3d_mesh *mesh, const r3d_mesh_desc *desc) {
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

static uint32_t add_part(const r3d_builder *b, const char *name) {
    return name ? r3d_mesh_add_part(b->task, b->mesh, name, strlen(name)) : R3D_NONE;
}

static bool warn_of_position(const r3d_builder *b, size_t vertex) {
    r3d_error warning;
    r3d_error_set(
        &warning, R3D_OK,
        "%s: the position of vertex %zu is NaN, infinite or beyond 1e37, so what uses such "
        "a vertex is left out",
        b->task->subject, vertex);
    return r3d_names_add(b->task->heap, &b->mesh->warnings, warning.message,
                         strlen(warning.message)) != R3D_NONE ||
           r3d_task_out_of_memory(b->task);
}

static bool add_vertices(mesh_creator *c) {
    r3d_builder *b = &c->builder;
    const r3d_mesh_desc *desc = c->desc;
    const size_t count = c->used ? c->used_count : desc->vertex_count;
    r3d_vec3 *positions = r3d_builder_add_vertices(b, R3D_POSITIONS, 0, count);
    for (size_t i = 0; positions && i < count; i++) {
        const size_t vertex = c->used ? c->used[i] : i;
        positions[i] = r3d_vec3_load(&desc->positions[3 * vertex]);
        if (!r3d_position_is_usable(positions[i]) && !b->mesh->warnings.count &&
            !warn_of_position(b, vertex))
            return false;
    }
    const float *const arrays[R3D_VERTEX_ARRAYS] = {
        NULL, desc->uvs, desc->normals, desc->colors, desc->opacities, desc->uvs2, desc->tangents};
    for (r3d_vertex_array a = R3D_UVS; positions && a < R3D_VERTEX_ARRAYS; a++) {
        if (!arrays[a])
            continue;
        const size_t size = r3d_vertex_size(a);
        char *room = r3d_builder_add_vertices(b, a, 0, count);
        if (!room)
            return false;
        if (!c->used)
            memcpy(room, arrays[a], count * size);
        for (size_t i = 0; c->used && i < count; i++)
            memcpy(room + i * size, (const char *)arrays[a] + c->used[i] * size, size);
    }
    return positions != NULL;
}

/* `used` and `numbers` are a sparse set (Briggs and Torczon 1993), which needs no clearing. */
static void renumber(mesh_creator *c, uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t *number = &c->numbers[indices[i]];
        if (*number >= c->used_count || c->used[*number] != indices[i]) {
            *number = c->used_count++;
            c->used[*number] = indices[i];
        }
        indices[i] = *number;
    }
}

/* Makes sections the open geometry. Those at nodes get a part only if they name one. */
static bool add_sections(mesh_creator *c, uint32_t first, uint32_t end, const char *default_part) {
    r3d_builder *b = &c->builder;
    for (const r3d_mesh_section *s = c->desc->sections + first; s < c->desc->sections + end; s++) {
        const uint32_t corners = corners_of(s), elements = s->index_count / corners;
        const r3d_run run = {.kind = corners < 3 ? (r3d_primitive)corners : R3D_TRIANGLES,
                             .count = elements * (corners < 3 ? 1 : corners - 2),
                             .part = add_part(b, s->part ? s->part : default_part),
                             .material = s->material,
                             .smoothing = R3D_SMOOTH_BY_ANGLE};
        if (!r3d_builder_add_run(b, run) ||
            !r3d_builder_add_elements(b, corners, elements, c->desc->indices, c->next_index))
            return false;
        c->next_index += s->index_count;
    }
    c->used_count = 0;
    for (r3d_primitive kind = R3D_POINTS; c->used && kind <= R3D_TRIANGLES; kind++) {
        const r3d_primitives list = r3d_builder_primitives(b, kind, 0);
        renumber(c, list.positions, (size_t)list.count * kind);
    }
    return add_vertices(c);
}

/* Makes a geometry of each range, and of each stretch between them, which is drawn where it is. */
static bool add_nodes(mesh_creator *c, section_range *ranges) {
    r3d_builder *b = &c->builder;
    const r3d_mesh_desc *desc = c->desc;
    for (uint32_t first = 0, end; first < desc->section_count; first = end) {
        section_range *range = &ranges[first];
        end = range->end ? range->end : first + 1;
        while (!range->end && end < desc->section_count && !ranges[end].end)
            end++;
        if (!add_sections(c, first, end, range->end ? NULL : "default"))
            return false;
        range->geometry = r3d_builder_end_geometry(b, 0);
        if (range->geometry == R3D_NONE ||
            (!range->end && !r3d_builder_add_node(b, range->geometry, R3D_OWN_PARTS, NULL)))
            return false;
    }
    for (const r3d_mesh_node *node = desc->nodes; node < desc->nodes + desc->node_count; node++)
        if (!r3d_builder_add_node(b, ranges[node->first_section].geometry,
                                  (r3d_part_link){add_part(b, node->part), 0}, &node->matrix))
            return false;
    return true;
}

static bool add_geometries(mesh_creator *c) {
    r3d_task *task = c->builder.task;
    const r3d_mesh_desc *desc = c->desc;
    if (!desc->node_count)
        return add_sections(c, 0, desc->section_count, "default");
    section_range *ranges = r3d_task_zeroed(task, desc->section_count, sizeof *ranges);
    if (ranges && find_ranges(task, desc, ranges))
        c->used = r3d_task_zeroed(task, desc->vertex_count, 2 * sizeof *c->used);
    c->numbers = c->used ? c->used + desc->vertex_count : NULL;
    const bool done = c->used && add_nodes(c, ranges);
    r3d_heap_free(task->heap, ranges);
    r3d_heap_free(task->heap, c->used);
    return done;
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
        mesh_creator c = {.builder = {&task, mesh,
                                      .options = {.crease_degrees = full.crease_degrees,
                                                  .keeps_indices = full.updatable}},
                          .desc = &full};
        if (add_materials(&task, mesh, &full) && add_geometries(&c) &&
            r3d_builder_build(&c.builder) && full.updatable)
            r3d_plan_updates(&task, mesh, &full);
        r3d_builder_finish(&c.builder);
    }
    return r3d_mesh_end(&task, mesh, error);
}
