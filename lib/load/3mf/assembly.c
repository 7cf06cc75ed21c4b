#include "load/3mf/assembly.h"

#include "load/3mf/geometry.h"
#include "load/intern.h"

#include <stdio.h>

enum { DEEPEST = 128 };

/* The progress at which the geometry is done. */
#define GEOMETRY_SHARE 0.9f

typedef struct object_facts {
    bool is_open;               /* it is being measured */
    uint32_t height;            /* in objects; 0 until it has been */
    uint64_t places, triangles; /* with all that it holds */
    uint32_t part;              /* from 1 */
    bool is_built, inherits;
    uint32_t geometry, group_count;
} object_facts;

typedef struct assembler {
    r3d_3mf_looks *looks;
    r3d_3mf_document *document;
    r3d_loader *loader;
    object_facts *facts;
    uint64_t built_triangles, drawn_groups, visits;
    r3d_names copy_keys; /* each an object and the material that it inherits */
    uint32_t *copies;    /* geometries */
    r3d_names base_names;
    uint32_t *name_counts; /* of the parts that have each */
    const char *lacks;     /* the last geometry that was not read */
    bool has_helpers;
} assembler;

/* Where an object is drawn, and what it takes from those that hold it. */
typedef struct object_place {
    r3d_mat4 matrix;
    r3d_3mf_stock stock;
    uint32_t link;    /* as `outer` in r3d_part_link */
    const char *name; /* of the nearest that holds it */
    bool is_only_component;
} object_place;

static bool is_shown(assembler *a, const r3d_3mf_component *component) {
    const bool is_helper =
        component->is_helper || a->document->objects[component->object].is_helper;
    a->has_helpers |= is_helper;
    return !is_helper;
}

/* ---- Counting, so that too much is refused before any of it is built ---- */

static bool measure(assembler *a, uint32_t index, uint32_t depth) {
    const r3d_3mf_object *object = &a->document->objects[index];
    object_facts *facts = &a->facts[index];
    r3d_task *task = &a->loader->task;
    if (!object->name)
        return r3d_task_fail(task, R3D_ERROR_FORMAT, "object %u of '%.100s' is not defined",
                             object->id.id,
                             r3d_archive_name(&a->document->archive, object->id.entry));
    if (facts->is_open)
        return r3d_task_fail(task, R3D_ERROR_FORMAT,
                             "object %u lies within itself: the components form a cycle",
                             object->id.id);
    if (depth + facts->height > DEEPEST)
        return r3d_task_fail(task, R3D_ERROR_LIMIT,
                             "components are nested deeper than the limit of %d", DEEPEST);
    if (facts->height)
        return true;
    *facts = (object_facts){true, 1, 1, object->mesh.triangle_count, .part = 0};
    for (uint32_t i = 0; i < object->component_count; i++) {
        const object_facts *inner = &a->facts[object->components[i].object];
        if (!is_shown(a, &object->components[i]))
            continue;
        if (!measure(a, object->components[i].object, depth + 1))
            return false;
        facts->height = inner->height < facts->height ? facts->height : inner->height + 1;
        facts->triangles += inner->triangles;
        facts->places += inner->places;
        if (!r3d_builder_check_primitives(&a->loader->builder, R3D_TRIANGLES, facts->triangles))
            return false;
        if (facts->places > R3D_MOST_NODES)
            return r3d_task_fail(task, R3D_ERROR_LIMIT,
                                 "its components multiply past the limit of %u instances",
                                 R3D_MOST_NODES);
    }
    facts->is_open = false;
    return true;
}

/* ---- Parts ---- */

/* Objects of one name are told apart by a number. */
static uint32_t add_part(assembler *a, const r3d_3mf_object *object, const char *name) {
    r3d_task *task = &a->loader->task;
    r3d_mesh *mesh = a->loader->mesh;
    char base[24], numbered[1100];
    (void)snprintf(base, sizeof base, "object %u", object->id.id);
    name = *name ? name : base;
    const uint32_t none = 0;
    const uint32_t index =
        r3d_intern(task, &a->base_names, name, strlen(name), &a->name_counts, &none, sizeof none);
    if (index == R3D_NONE)
        return R3D_NONE;
    do {
        const uint32_t count = ++a->name_counts[index];
        (void)snprintf(numbered, sizeof numbered, count > 1 ? "%s (%u)" : "%s", name, count);
    } while (r3d_names_find(&mesh->parts, numbered, strlen(numbered)) != R3D_NONE);
    return r3d_mesh_add_part(task, mesh, numbered, strlen(numbered));
}

/* Slicers and CAD programs wrap each mesh in an object, and the two are then one part. */
static bool enter_part(assembler *a, uint32_t index, const char *given, object_place *p) {
    const r3d_3mf_object *object = &a->document->objects[index];
    r3d_mesh *mesh = a->loader->mesh;
    const char *name = *given ? given : object->name;
    if (p->link && p->is_only_component && (!*name || r3d_xml_is(name, p->name)))
        return true;
    if (!a->facts[index].part)
        a->facts[index].part = add_part(a, object, name) + 1;
    if (!a->facts[index].part || !r3d_task_extend(&a->loader->task, &mesh->part_links,
                                                  &mesh->part_link_count, 1, sizeof(r3d_part_link)))
        return false;
    mesh->part_links[mesh->part_link_count - 1] =
        (r3d_part_link){a->facts[index].part - 1, p->link};
    p->link = mesh->part_link_count;
    p->name = name;
    return true;
}

/* ---- Geometry ---- */

static bool build(assembler *a, uint32_t index, r3d_3mf_stock stock) {
    r3d_3mf_object *object = &a->document->objects[index];
    object_facts *facts = &a->facts[index];
    const uint32_t groups = a->loader->mesh->group_count;
    a->built_triangles += object->mesh.triangle_count;
    const float share = (float)a->built_triangles / (float)a->document->triangle_count;
    facts->geometry = r3d_3mf_build_geometry(
        a->looks, object, stock, R3D_READING_SHARE + (GEOMETRY_SHARE - R3D_READING_SHARE) * share,
        &facts->inherits);
    facts->group_count = a->loader->mesh->group_count - groups;
    facts->is_built = true;
    return facts->geometry != R3D_NONE;
}

static bool draw(assembler *a, uint32_t index, const object_place *p) {
    r3d_loader *loader = a->loader;
    const object_facts *facts = &a->facts[index];
    const bool is_first = !facts->is_built;
    if (is_first && !build(a, index, p->stock))
        return false;
    a->drawn_groups += facts->group_count;
    if (a->drawn_groups > R3D_MOST_DRAWN_GROUPS)
        return r3d_task_fail(&loader->task, R3D_ERROR_LIMIT,
                             "its instances have more materials in all than the limit of %u",
                             R3D_MOST_DRAWN_GROUPS);
    if (r3d_matrix_fault(&p->matrix))
        return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                             "the transforms of object %u multiply to one that is not finite",
                             a->document->objects[index].id.id);
    const uint32_t key[2] = {index,
                             facts->inherits ? r3d_3mf_stock_material(a->looks, p->stock) : 0};
    const uint32_t known = a->copy_keys.count;
    const uint32_t copy = r3d_intern(&loader->task, &a->copy_keys, key, sizeof key, &a->copies,
                                     &facts->geometry, sizeof facts->geometry);
    if (loader->task.error.code)
        return false;
    if (copy == known && !is_first)
        a->copies[copy] = r3d_builder_recolor(&loader->builder, facts->geometry, key[1]);
    return r3d_builder_add_node(&loader->builder, a->copies[copy],
                                loader->mesh->part_links[p->link - 1], &p->matrix);
}

static bool place_components(assembler *a, const r3d_3mf_object *object, const object_place *outer);

static bool place(assembler *a, const r3d_3mf_component *component, object_place *p) {
    const r3d_3mf_object *object = &a->document->objects[component->object];
    const object_facts *facts = &a->facts[component->object];
    const uint32_t index = object->index == R3D_NONE ? 0 : object->index;
    if (object->lacks)
        a->lacks = object->lacks;
    if (object->lacks &&
        !r3d_warn(a->loader, r3d_model_line(a->loader, 0), object->lacks,
                  "object %u has %s, which is not drawn", object->id.id, object->lacks))
        return false;
    if (object->group_id != R3D_NONE)
        p->stock.properties =
            (r3d_3mf_properties){{object->id.entry, object->group_id}, {index, index, index}};
    if (component->filament || object->filament)
        p->stock.filament = component->filament ? component->filament : object->filament;
    const bool has_mesh = facts->is_built || object->mesh.triangle_count;
    return (!facts->triangles || enter_part(a, component->object, component->name, p)) &&
           (!has_mesh || draw(a, component->object, p)) && place_components(a, object, p);
}

static bool place_components(assembler *a, const r3d_3mf_object *object,
                             const object_place *outer) {
    r3d_task *task = &a->loader->task;
    for (uint32_t i = 0; i < object->component_count; i++) {
        const r3d_3mf_component *component = &object->components[i];
        object_place p = *outer;
        r3d_matrix_mul(&p.matrix, &outer->matrix, &component->matrix);
        p.is_only_component = object->component_count == 1;
        if ((is_shown(a, component) && !place(a, component, &p)) ||
            (++a->visits % R3D_SLICE == 0 && !r3d_task_advance(task, 0)))
            return false;
    }
    return true;
}

/* ---- The build ---- */

static bool build_every_object(r3d_3mf_document *document) {
    r3d_loader *loader = document->archive.loader;
    r3d_3mf_object *build = &document->objects[document->build];
    for (uint32_t i = 0; i < document->object_keys.count; i++) {
        const r3d_3mf_component item = {.object = i, .matrix = r3d_mat4_identity(), .name = ""};
        if (i == document->build || document->objects[i].is_component)
            continue;
        if (!r3d_warn(loader, r3d_model_line(loader, 0), NULL,
                      "the build has no items, so every object is drawn") ||
            !r3d_task_extend(&loader->task, &build->components, &build->component_count, 1,
                             sizeof item))
            return false;
        build->components[build->component_count - 1] = item;
    }
    return true;
}

static bool refuse_empty(const assembler *a) {
    r3d_task *task = &a->loader->task;
    if (a->lacks)
        return r3d_task_fail(task, R3D_ERROR_UNSUPPORTED,
                             "nothing is left to draw: the model is %s, which r3d does not read; "
                             "export it as a mesh",
                             a->lacks);
    if (r3d_archive_weigh(&a->document->archive, ".gcode .bgcode") > 0)
        return r3d_task_fail(task, R3D_ERROR_UNSUPPORTED,
                             "the file is a sliced plate, with G-code and no model; save the "
                             "project instead");
    return r3d_task_fail(task, R3D_ERROR_FORMAT, "the model is empty: it has %s",
                         a->has_helpers ? "only a slicer's helpers, which are not drawn"
                                        : "no triangles");
}

bool r3d_3mf_assemble(r3d_3mf_looks *looks) {
    r3d_3mf_document *document = looks->document;
    r3d_task *task = r3d_3mf_task(document);
    const r3d_3mf_object *build = &document->objects[document->build];
    assembler a = {.looks = looks, .document = document, .loader = looks->images.loader};
    const object_place top = {.matrix = r3d_mat4_identity(),
                              .stock.properties.group = {R3D_NONE, R3D_NONE}};
    a.loader->builder.options.crease_degrees = R3D_CAD_CREASE;
    a.facts = r3d_task_zeroed(task, document->object_keys.count, sizeof *a.facts);
    const bool done = a.facts && (build->component_count || build_every_object(document)) &&
                      measure(&a, document->build, 0) && place_components(&a, build, &top) &&
                      (a.loader->mesh->info.material_count || refuse_empty(&a));
    r3d_heap_free(task->heap, a.facts);
    r3d_names_finish(task->heap, &a.copy_keys);
    r3d_heap_free(task->heap, a.copies);
    r3d_names_finish(task->heap, &a.base_names);
    r3d_heap_free(task->heap, a.name_counts);
    return done;
}
