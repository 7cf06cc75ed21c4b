#include "load/3mf/model.h"

#include "base/text.h"
#include "load/3mf/numbers.h"
#include "load/3mf/properties.h"
#include "load/3mf/stream.h"
#include "load/scanner.h"

enum {
    IN_MODEL = R3D_3MF_IN_TRIANGLES + 1,
    IN_RESOURCES,
    IN_GROUP,
    IN_OBJECT,
    IN_MESH,
    IN_COMPONENTS,
    IN_BUILD,
    IN_METADATA,
    IN_HELPER_SETTING
};

typedef struct model_reader {
    r3d_3mf_document *document;
    uint32_t entry;
    uint32_t object; /* the open one */
    r3d_3mf_property_reader properties;
} model_reader;

static r3d_3mf_object *open_object(const model_reader *r) {
    return &r->document->objects[r->object];
}

/* ---- Extensions ---- */

static bool has_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)) != NULL; at += length)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

/* An extension that adds geometry is named where it is used. */
static void check_extensions(const r3d_xml_stream *xml, r3d_xml_attributes list) {
    static const char *const known[] = {
        "/core/",         "/material/",   "/production/", "/slice/",       "/boolean",
        "/displacement/", "/volumetric/", "/implicit/",   "/beamlattice/", "/trianglesets/"};
    const char *required = r3d_xml_value(list, "requiredextensions");
    for (uint32_t seen = 0; *list && seen < 256; list += 2, seen++) {
        bool is_known = strncmp(*list, "xmlns:", 6) != 0 || !has_word(required, *list + 6);
        for (size_t i = 0; !is_known && i < sizeof known / sizeof *known; i++)
            is_known = strstr(list[1], known[i]) != NULL;
        if (!is_known)
            r3d_warn(xml->loader, r3d_model_line(xml->loader, 0), list[1],
                     "the file requires the extension '%.120s', which is not read", list[1]);
    }
}

static uint32_t note_other_geometry(const model_reader *r, const char *name) {
    static const char *const kinds[][2] = {{"beamlattice", "a beam lattice"},
                                           {"displacementmesh", "a displacement mesh"},
                                           {"booleanshape", "a boolean shape"},
                                           {"levelset", "a volumetric level set"},
                                           {"mirrormesh", "a mirrored mesh"}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (r3d_xml_is(name, kinds[i][0]))
            open_object(r)->lacks = kinds[i][1];
    return R3D_XML_SKIPPED;
}

/* ---- Objects ---- */

static uint32_t read_object(const r3d_xml_stream *xml, model_reader *r, r3d_xml_attributes list) {
    const uint32_t id = r3d_3mf_index(r3d_xml_value(list, "id"));
    if (id == R3D_NONE)
        return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "an object has no id");
    r->object = r3d_3mf_name_object(r->document, (r3d_3mf_id){r->entry, id});
    if (r->object == R3D_NONE)
        return R3D_XML_SKIPPED;
    r3d_3mf_object *object = open_object(r);
    if (object->name)
        return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "two objects have the id %u", id);
    object->name = r3d_3mf_keep(r->document, r3d_xml_value(list, "name"));
    object->group_id = r3d_3mf_index(r3d_xml_value(list, "pid"));
    object->index = r3d_3mf_index(r3d_xml_value(list, "pindex"));
    object->is_helper = r3d_xml_is(r3d_xml_value(list, "type"), "other");
    object->lacks = *r3d_xml_value(list, "slicestackid") ? "a stack of slices" : NULL;
    return IN_OBJECT;
}

/* It multiplies a row vector, so its rows are the matrix's columns. */
static bool read_transform(const r3d_xml_stream *xml, const char *text, r3d_mat4 *matrix) {
    bool saw_comma = false;
    *matrix = r3d_mat4_identity();
    if (!text[strspn(text, " ")])
        return true;
    for (size_t i = 0; i < 12; i++)
        matrix->m[i / 3 * 4 + i % 3] = r3d_3mf_next_number(&text, &saw_comma);
    if (r3d_matrix_fault(matrix) || text[strspn(text, " ")])
        return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "a transform is not twelve finite numbers");
    return !saw_comma ||
           r3d_warn(xml->loader, r3d_model_line(xml->loader, 0), NULL, R3D_COMMA_WARNING);
}

static uint32_t read_component(const r3d_xml_stream *xml, const model_reader *r, uint32_t parent,
                               r3d_xml_attributes list) {
    r3d_3mf_document *document = r->document;
    const char *path = r3d_xml_value(list, "path");
    const r3d_3mf_id id = {*path ? r3d_archive_find(&document->archive, path) : r->entry,
                           r3d_3mf_index(r3d_xml_value(list, "objectid"))};
    if (id.entry == R3D_NONE)
        return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "the archive lacks the part '%.100s'", path);
    if (id.id == R3D_NONE)
        return r3d_xml_fail(xml, R3D_ERROR_FORMAT, "a component or an item has no objectid");
    r3d_3mf_component component = {.object = r3d_3mf_name_object(document, id), .name = ""};
    if (component.object == R3D_NONE || r3d_3mf_name_part(document, id.entry) == R3D_NONE ||
        !read_transform(xml, r3d_xml_value(list, "transform"), &component.matrix))
        return R3D_XML_SKIPPED;
    r3d_3mf_object *object = &document->objects[parent];
    document->objects[component.object].is_component = true;
    if (r3d_task_extend(r3d_3mf_task(document), &object->components, &object->component_count, 1,
                        sizeof component))
        object->components[object->component_count - 1] = component;
    return R3D_XML_SKIPPED;
}

/* Cura marks its helpers so. */
static bool is_helper_setting(r3d_xml_attributes list) {
    const char *name = r3d_xml_local_name(r3d_xml_value(list, "name"));
    return has_word("anti_overhang_mesh cutting_mesh infill_mesh support_mesh", name);
}

static void on_text(r3d_xml_stream *xml, uint32_t state, const char *text, size_t length) {
    if (state == IN_HELPER_SETTING && length >= 4 && r3d_text_starts(text, "true"))
        open_object(xml->reader.user)->is_helper = true;
}

/* ---- Meshes ---- */

static bool count_rows(r3d_3mf_document *document, uint32_t vertices, uint32_t triangles) {
    r3d_builder *builder = &document->archive.loader->builder;
    return r3d_builder_check_vertices(builder, R3D_POSITIONS, document->vertex_count += vertices) &&
           r3d_builder_check_primitives(builder, R3D_TRIANGLES,
                                        document->triangle_count += triangles);
}

static bool take_rows(r3d_xml_stream *xml, const r3d_3mf_mesh *rows) {
    const model_reader *r = xml->reader.user;
    return count_rows(r->document, rows->vertex_count, rows->triangle_count) &&
           r3d_3mf_mesh_append(&xml->loader->task, &open_object(r)->mesh, rows);
}

static uint32_t read_row(const r3d_xml_stream *xml, const model_reader *r, bool is_vertex,
                         r3d_xml_attributes list) {
    r3d_task *task = &xml->loader->task;
    r3d_3mf_mesh *mesh = &open_object(r)->mesh;
    if (count_rows(r->document, is_vertex, !is_vertex) &&
        !(is_vertex ? r3d_3mf_add_vertex : r3d_3mf_add_triangle)(task, mesh, list))
        r3d_xml_fail(xml, R3D_ERROR_FORMAT, "%s",
                     is_vertex ? "a vertex lacks x, y or z"
                               : "a triangle lacks an index in v1, v2 or v3");
    return R3D_XML_SKIPPED;
}

/* ---- The part ---- */

static uint32_t start_in_object(const r3d_xml_stream *xml, const model_reader *r, uint32_t parent,
                                const char *name, r3d_xml_attributes list) {
    switch (parent) {
    case IN_OBJECT:
        return r3d_xml_is(name, "mesh")            ? IN_MESH
               : r3d_xml_is(name, "components")    ? IN_COMPONENTS
               : r3d_xml_is(name, "metadatagroup") ? IN_METADATA
                                                   : note_other_geometry(r, name);
    case IN_MESH:
        return r3d_xml_is(name, "vertices")    ? R3D_3MF_IN_VERTICES
               : r3d_xml_is(name, "triangles") ? R3D_3MF_IN_TRIANGLES
                                               : note_other_geometry(r, name);
    case R3D_3MF_IN_VERTICES:
        return r3d_xml_is(name, "vertex") ? read_row(xml, r, true, list) : R3D_XML_SKIPPED;
    case R3D_3MF_IN_TRIANGLES:
        return r3d_xml_is(name, "triangle") ? read_row(xml, r, false, list) : R3D_XML_SKIPPED;
    case IN_COMPONENTS:
        return r3d_xml_is(name, "component") ? read_component(xml, r, r->object, list)
                                             : R3D_XML_SKIPPED;
    default:
        return parent == IN_METADATA && is_helper_setting(list) ? IN_HELPER_SETTING
                                                                : R3D_XML_SKIPPED;
    }
}

static uint32_t on_start(r3d_xml_stream *xml, uint32_t parent, const char *name,
                         r3d_xml_attributes list) {
    model_reader *r = xml->reader.user;
    switch (parent) {
    case R3D_XML_DOCUMENT:
        check_extensions(xml, list);
        return r3d_xml_is(name, "model")
                   ? IN_MODEL
                   : r3d_xml_fail(xml, R3D_ERROR_FORMAT, "the part is '%.60s', and no model", name);
    case IN_MODEL:
        return r3d_xml_is(name, "resources")                                ? IN_RESOURCES
               : r3d_xml_is(name, "build") && r->entry == r->document->root ? IN_BUILD
                                                                            : R3D_XML_SKIPPED;
    case IN_RESOURCES:
        return r3d_xml_is(name, "object")                          ? read_object(xml, r, list)
               : r3d_3mf_read_resource(&r->properties, name, list) ? IN_GROUP
                                                                   : R3D_XML_SKIPPED;
    case IN_GROUP:
        r3d_3mf_read_property(&r->properties, name, list);
        return R3D_XML_SKIPPED;
    case IN_BUILD:
        return r3d_xml_is(name, "item") ? read_component(xml, r, r->document->build, list)
                                        : R3D_XML_SKIPPED;
    default:
        return start_in_object(xml, r, parent, name, list);
    }
}

bool r3d_3mf_read_models(r3d_3mf_document *document) {
    const double progress_per_byte =
        R3D_READING_SHARE / (r3d_archive_weigh(&document->archive, ".model") + 1);
    document->build = r3d_3mf_name_object(document, (r3d_3mf_id){document->root, R3D_NONE});
    if (document->build == R3D_NONE || r3d_3mf_name_part(document, document->root) == R3D_NONE)
        return false;
    document->objects[document->build].name = "";
    for (uint32_t i = 0; i < document->part_keys.count; i++) {
        const uint32_t entry = document->parts[i];
        model_reader r = {document, entry, .properties = {.document = document, .entry = entry}};
        if (!r3d_3mf_stream_part(&document->archive, entry, (r3d_xml_reader){on_start, on_text, &r},
                                 take_rows, progress_per_byte))
            return false;
    }
    return true;
}
