#include "load/3mf/slicer.h"

#include "load/3mf/numbers.h"
#include "load/intern.h"

/* ---- Filaments ---- */

enum { MOST_FILAMENTS = 256 };

/* Both slicers' settings have the key, and then a list in which a colour may be left empty. That
 * is all that is wanted of them. Colours that are already set stay. */
static bool read_colors(r3d_3mf_document *document, const char *settings, const char *key,
                        const char *ends) {
    const char *at = strstr(settings, key);
    if (!at)
        return true;
    at += strlen(key);
    const char *end = at + strcspn(at, ends);
    for (uint32_t i = 0; at < end && i < MOST_FILAMENTS; i++, at++) {
        if (i == document->filament_count) {
            if (!r3d_task_extend(r3d_3mf_task(document), &document->filaments,
                                 &document->filament_count, 1, sizeof(uint32_t)))
                return false;
            document->filaments[i] = 0;
        }
        uint32_t color;
        for (; at < end && *at != ',' && *at != ';'; at++)
            if (*at == '#' && !document->filaments[i] && r3d_3mf_color(at, &color))
                document->filaments[i] = color | 0xFF000000;
    }
    return true;
}

static const char *settings_in(r3d_3mf_document *document, const char *path) {
    const uint32_t entry = r3d_archive_find(&document->archive, path);
    return entry == R3D_NONE ? "" : r3d_archive_load(&document->archive, entry).data;
}

static bool read_filaments(r3d_3mf_document *document) {
    const char *bambu = settings_in(document, "Metadata/project_settings.config");
    const char *prusa = bambu ? settings_in(document, "Metadata/Slic3r_PE.config") : NULL;
    return prusa && read_colors(document, bambu, "\"filament_colour\"", "]}") &&
           read_colors(document, prusa, "; extruder_colour =", "\r\n") &&
           read_colors(document, prusa, "; filament_colour =", "\r\n");
}

/* ---- Objects ---- */

enum { IN_CONFIG = R3D_XML_DOCUMENT + 1, IN_OBJECT, IN_PART, IN_VOLUME };

typedef struct settings_reader {
    r3d_3mf_document *document;
    r3d_3mf_object *object;
    uint32_t part_count; /* so far in it */
    r3d_3mf_component *part;
    r3d_names places; /* each an object and the id of a component's */
    uint32_t *first_components;
} settings_reader;

static bool list_components(settings_reader *r) {
    const r3d_3mf_document *document = r->document;
    for (uint32_t i = 0; i < document->object_keys.count; i++)
        for (uint32_t k = 0; k < document->objects[i].component_count; k++) {
            const uint32_t object = document->objects[i].components[k].object;
            const uint32_t key[2] = {i, document->objects[object].id.id};
            if (r3d_intern(r3d_3mf_task(document), &r->places, key, sizeof key,
                           &r->first_components, &k, sizeof k) == R3D_NONE)
                return false;
        }
    return true;
}

/* Parts that share a mesh share its id too, and then go by their order. */
static uint32_t start_part(settings_reader *r, r3d_xml_attributes list) {
    const r3d_3mf_object *object = r->object, *objects = r->document->objects;
    const uint32_t key[2] = {(uint32_t)(object - objects),
                             r3d_3mf_index(r3d_xml_value(list, "id"))};
    uint32_t place = r->part_count++;
    if (place >= object->component_count ||
        objects[object->components[place].object].id.id != key[1]) {
        const uint32_t found = r3d_names_find(&r->places, key, sizeof key);
        if (found == R3D_NONE)
            return R3D_XML_SKIPPED;
        place = r->first_components[found];
    }
    const char *type = r3d_xml_value(list, "subtype");
    r->part = &object->components[place];
    r->part->is_helper = *type && !r3d_xml_is(type, "normal_part");
    return IN_PART;
}

static uint32_t start_volume(const settings_reader *r, r3d_xml_attributes list) {
    const r3d_3mf_volume volume = {.first = r3d_3mf_index(r3d_xml_value(list, "firstid")),
                                   .last = r3d_3mf_index(r3d_xml_value(list, "lastid"))};
    r3d_3mf_object *object = r->object;
    if (volume.first > volume.last || volume.last == R3D_NONE ||
        !r3d_task_extend(r3d_3mf_task(r->document), &object->volumes, &object->volume_count, 1,
                         sizeof volume))
        return R3D_XML_SKIPPED;
    object->volumes[object->volume_count - 1] = volume;
    return IN_VOLUME;
}

static void read_setting(const settings_reader *r, uint32_t state, const char *key,
                         const char *value) {
    r3d_3mf_object *object = r->object;
    r3d_3mf_volume *volume = state == IN_VOLUME ? &object->volumes[object->volume_count - 1] : NULL;
    if (r3d_xml_is(key, "extruder") && r3d_3mf_index(value) <= MOST_FILAMENTS)
        *(volume             ? &volume->filament
          : state == IN_PART ? &r->part->filament
                             : &object->filament) = r3d_3mf_index(value);
    else if (r3d_xml_is(key, "name") && *value && !volume)
        *(state == IN_PART ? &r->part->name : &object->name) = r3d_3mf_keep(r->document, value);
    else if (volume && r3d_xml_is(key, "volume_type"))
        volume->is_helper = !r3d_xml_is(value, "ModelPart");
    else if (volume && r3d_xml_is(key, "modifier"))
        volume->is_helper |= r3d_xml_is(value, "1");
}

static uint32_t on_start(r3d_xml_stream *xml, uint32_t parent, const char *name,
                         r3d_xml_attributes list) {
    settings_reader *r = xml->reader.user;
    r3d_3mf_document *document = r->document;
    if (parent == R3D_XML_DOCUMENT)
        return IN_CONFIG;
    if (parent == IN_CONFIG) {
        const r3d_3mf_id id = {document->root, r3d_3mf_index(r3d_xml_value(list, "id"))};
        const uint32_t index = r3d_names_find(&document->object_keys, &id, sizeof id);
        if (!r3d_xml_is(name, "object") || id.id == R3D_NONE || index == R3D_NONE ||
            !document->objects[index].name)
            return R3D_XML_SKIPPED;
        r->object = &document->objects[index];
        r->part_count = 0;
        return IN_OBJECT;
    }
    if (r3d_xml_is(name, "metadata"))
        read_setting(r, parent, r3d_xml_value(list, "key"), r3d_xml_value(list, "value"));
    return parent != IN_OBJECT          ? R3D_XML_SKIPPED
           : r3d_xml_is(name, "part")   ? start_part(r, list)
           : r3d_xml_is(name, "volume") ? start_volume(r, list)
                                        : R3D_XML_SKIPPED;
}

/* Some slicers have written names into it unescaped. The model is whole all the same. */
static bool read_object_settings(settings_reader *r, uint32_t entry) {
    r3d_loader *loader = r->document->archive.loader;
    if (r3d_xml_read(&r->document->archive, entry, (r3d_xml_reader){on_start, NULL, r}))
        return true;
    const r3d_error fault = loader->task.error;
    if (fault.code != R3D_ERROR_FORMAT)
        return false;
    loader->task.error = (r3d_error){R3D_OK, ""};
    return r3d_warn(
        loader, r3d_model_line(loader, 0), NULL,
        "the slicer's settings are faulty, so colours may be missing and helpers drawn (%s)",
        fault.message);
}

bool r3d_3mf_read_slicer_settings(r3d_3mf_document *document) {
    r3d_archive *archive = &document->archive;
    r3d_heap *heap = r3d_3mf_task(document)->heap;
    const uint32_t bambu = r3d_archive_find(archive, "Metadata/model_settings.config");
    const uint32_t entry =
        bambu != R3D_NONE ? bambu : r3d_archive_find(archive, "Metadata/Slic3r_PE_model.config");
    settings_reader r = {.document = document};
    const bool done =
        read_filaments(document) &&
        (entry == R3D_NONE || (list_components(&r) && read_object_settings(&r, entry)));
    r3d_names_finish(heap, &r.places);
    r3d_heap_free(heap, r.first_components);
    return done;
}
