#include "load/3mf/properties.h"

#include "base/sort.h"
#include "load/3mf/numbers.h"
#include "load/intern.h"
#include "load/scanner.h"

static void warn(const r3d_3mf_property_reader *r, const char *text) {
    r3d_loader *loader = r->document->archive.loader;
    r3d_warn(loader, r3d_model_line(loader, 0), text, "%s", text);
}

static r3d_3mf_id id_of(const r3d_3mf_property_reader *r, r3d_xml_attributes list,
                        const char *name) {
    return (r3d_3mf_id){r->entry, r3d_3mf_index(r3d_xml_value(list, name))};
}

static void read_texture(const r3d_3mf_property_reader *r, r3d_xml_attributes list) {
    r3d_3mf_texture texture = {.path = r3d_3mf_keep(r->document, r3d_xml_value(list, "path")),
                               .nearest = r3d_xml_is(r3d_xml_value(list, "filter"), "nearest")};
    for (uint32_t k = 0; k < 2; k++) {
        const char *style = r3d_xml_value(list, k ? "tilestylev" : "tilestyleu");
        texture.ends[k] = r3d_xml_is(style, "none");
        texture.wrap[k] = texture.ends[k] || r3d_xml_is(style, "clamp") ? R3D_WRAP_CLAMP
                          : r3d_xml_is(style, "mirror")                 ? R3D_WRAP_MIRROR
                                                                        : R3D_WRAP_REPEAT;
    }
    const uint32_t index = r3d_3mf_name_texture(r->document, id_of(r, list, "id"));
    if (index != R3D_NONE)
        r->document->textures[index] = texture;
}

static void read_layers(const r3d_3mf_property_reader *r, r3d_3mf_group *group,
                        r3d_xml_attributes list) {
    const char *ids = r3d_xml_value(list, "pids"), *methods = r3d_xml_value(list, "blendmethods");
    for (uint32_t id; (id = r3d_3mf_next_index(&ids)) != R3D_NONE; group->width++) {
        if (group->width == R3D_3MF_MOST_LAYERS) {
            warn(r, "a multi-property has more than 8 layers, and the rest are left out");
            break;
        }
        group->layers[group->width] = r3d_3mf_name_group(r->document, (r3d_3mf_id){r->entry, id});
        methods += strspn(methods, " ");
        group->multiplies |= (uint32_t)(strncmp(methods, "multiply", 8) == 0) << (group->width + 1);
        methods += strcspn(methods, " ");
    }
}

static void read_constituents(r3d_3mf_property_reader *r, r3d_xml_attributes list) {
    const uint32_t number = r3d_3mf_name_group(r->document, id_of(r, list, "matid"));
    const r3d_3mf_group *materials = number == R3D_NONE ? NULL : &r->document->groups[number];
    const char *indices = r3d_xml_value(list, "matindices");
    for (r->constituent_count = 0; materials && r->constituent_count < R3D_3MF_MOST_CONSTITUENTS;) {
        const uint32_t index = r3d_3mf_next_index(&indices);
        if (materials->kind != R3D_3MF_MATERIALS || index >= materials->count)
            break;
        r->constituents[r->constituent_count++] = materials->words[2 * (size_t)index];
    }
}

bool r3d_3mf_read_resource(r3d_3mf_property_reader *r, const char *name, r3d_xml_attributes list) {
    static const struct {
        const char *name, *row_name;
        r3d_3mf_group_kind kind;
        uint32_t width;
    } kinds[] = {{"basematerials", "base", R3D_3MF_MATERIALS, 2},
                 {"compositematerials", "composite", R3D_3MF_MATERIALS, 2},
                 {"colorgroup", "color", R3D_3MF_COLORS, 1},
                 {"texture2dgroup", "tex2coord", R3D_3MF_TEXCOORDS, 2},
                 {"multiproperties", "multi", R3D_3MF_LAYERS, 0}};
    r3d_3mf_document *document = r->document;
    if (r3d_xml_is(name, "texture2d"))
        read_texture(r, list);
    size_t i = 0;
    while (!r3d_xml_is(name, kinds[i].name))
        if (++i == sizeof kinds / sizeof *kinds)
            return false;
    r3d_3mf_group group = {.kind = kinds[i].kind, .width = kinds[i].width};
    r->row_name = kinds[i].row_name;
    if (group.kind == R3D_3MF_TEXCOORDS)
        group.texture = r3d_3mf_name_texture(document, id_of(r, list, "texid"));
    else if (group.kind == R3D_3MF_LAYERS)
        read_layers(r, &group, list);
    else if (r3d_xml_is(r->row_name, "composite"))
        read_constituents(r, list);
    r->group = r3d_3mf_name_group(document, id_of(r, list, "id"));
    if (r3d_3mf_task(document)->error.code || document->groups[r->group].kind || !group.width)
        return false;
    document->groups[r->group] = group;
    return true;
}

static uint32_t color_of(const r3d_3mf_property_reader *r, const char *text) {
    uint32_t color = r3d_pack_color(r3d_material_default().diffuse) | 0xFF000000;
    if (!r3d_3mf_color(text, &color))
        warn(r, "a colour is not written as #RRGGBB or #RRGGBBAA, so grey is used");
    return color;
}

/* Shares that are all 0 count as equal. */
static uint32_t mix_constituents(const r3d_3mf_property_reader *r, const char *values) {
    double sums[3] = {0}, total = 0;
    bool saw_comma = false;
    for (uint32_t i = 0; i < r->constituent_count; i++) {
        const double share = fmin(fmax(r3d_3mf_next_number(&values, &saw_comma), 1e-9), 1e9);
        for (uint32_t k = 0; k < 3; k++)
            sums[k] += share * (r->constituents[i] >> 8 * k & 255);
        total += share;
    }
    uint32_t color = 0xFF000000;
    for (uint32_t k = 0; total > 0 && k < 3; k++)
        color |= (uint32_t)(sums[k] / total + 0.5) << 8 * k;
    return total > 0 ? color : color_of(r, "");
}

void r3d_3mf_read_property(r3d_3mf_property_reader *r, const char *name, r3d_xml_attributes list) {
    r3d_task *task = r3d_3mf_task(r->document);
    r3d_3mf_group *group = &r->document->groups[r->group];
    uint32_t *words =
        r3d_xml_is(name, r->row_name)
            ? r3d_task_extend(task, &group->words, &group->count, 1, group->width * sizeof *words)
            : NULL;
    if (!words)
        return;
    bool saw_comma = false;
    if (group->kind == R3D_3MF_MATERIALS) {
        words[0] = r3d_xml_is(name, "base") ? color_of(r, r3d_xml_value(list, "displaycolor"))
                                            : mix_constituents(r, r3d_xml_value(list, "values"));
        words[1] = r3d_intern_text(task, &r->document->strings,
                                   r3d_3mf_keep(r->document, r3d_xml_value(list, "name")));
    } else if (group->kind == R3D_3MF_COLORS) {
        words[0] = color_of(r, r3d_xml_value(list, "color"));
    } else if (group->kind == R3D_3MF_TEXCOORDS) {
        for (uint32_t k = 0; k < 2; k++) {
            const char *text = r3d_xml_value(list, k ? "v" : "u");
            const double value = r3d_3mf_next_number(&text, &saw_comma);
            words[k] = r3d_float_key(fabs(value) < 1e9 ? (float)value + 0.0f : 0);
        }
    } else {
        const char *text = r3d_xml_value(list, "pindices");
        for (uint32_t k = 0; k < group->width; k++) {
            const uint32_t index = r3d_3mf_next_index(&text);
            words[k] = index == R3D_NONE ? 0 : index;
        }
    }
    if (saw_comma)
        warn(r, R3D_COMMA_WARNING);
}
