#include "load/gltf/document.h"

#include "load/scanner.h"

static const char TABLE_NAMES[R3D_GLTF_TABLES][12] = {
    "accessors", "buffers",  "bufferViews", "images", "materials", "meshes",
    "nodes",     "samplers", "scenes",      "skins",  "textures"};

/* Those that are read, and those whose loss changes nothing that r3d draws or is warned of. */
static const char KNOWN_EXTENSIONS[] =
    "ext_mesh_gpu_instancing ext_meshopt_compression ext_texture_avif ext_texture_webp "
    "khr_lights_punctual khr_materials_clearcoat khr_materials_emissive_strength khr_materials_ior "
    "khr_materials_pbrspecularglossiness khr_materials_sheen khr_materials_specular "
    "khr_materials_transmission khr_materials_unlit khr_materials_variants khr_mesh_quantization "
    "khr_node_visibility khr_texture_basisu khr_texture_transform msft_texture_dds";

/* Without these a model keeps its shape and its colours. */
static const char IGNORED_EXTENSIONS[] =
    "khr_materials_anisotropy khr_materials_diffuse_transmission khr_materials_dispersion "
    "khr_materials_iridescence khr_materials_volume";

static bool check_version(r3d_json *json) {
    const r3d_json_value asset = r3d_json_member(json, R3D_JSON_ROOT, "asset");
    if (!asset)
        return r3d_json_fail(json, R3D_ERROR_FORMAT, R3D_JSON_ROOT,
                             "is JSON, but no glTF model: it has no \"asset\"");
    const r3d_json_value version = r3d_json_required(json, asset, "version");
    const r3d_bytes text = r3d_json_source(json, version);
    if (r3d_bytes_match(text, 0, "2.", 2) || r3d_json_is(json, version, "2"))
        return true;
    return r3d_json_fail(json, R3D_ERROR_UNSUPPORTED, version, "is %.*s" R3D_GLTF_1_HINT,
                         R3D_WORD_ARGS(((r3d_word){text.data, text.size})));
}

bool r3d_gltf_open(r3d_gltf_document *document, r3d_loader *loader, r3d_bytes text) {
    *document = (r3d_gltf_document){.json = {.loader = loader, .text = text.data}};
    r3d_json *json = &document->json;
    json->tokens = r3d_json_own(json, r3d_json_tokenize(loader, text.data, text.size));
    if (!json->tokens || !check_version(json))
        return false;
    for (uint32_t table = 0; table < R3D_GLTF_TABLES; table++) {
        const r3d_json_value array = r3d_json_member(json, R3D_JSON_ROOT, TABLE_NAMES[table]);
        r3d_json_value *items = r3d_json_alloc(json, r3d_json_length(json, array), sizeof *items);
        if (!items)
            return false;
        document->items[table] = items;
        for (r3d_json_value item = r3d_json_first(json, array); item;
             item = r3d_json_next(json, item))
            items[document->counts[table]++] = item;
    }
    return true;
}

void r3d_gltf_close(r3d_gltf_document *document) {
    r3d_heap_free_list(document->json.loader->task.heap, &document->json.owned);
}

bool r3d_gltf_refuse_draco(const r3d_json *json, r3d_json_value place) {
    return r3d_json_fail(
        json, R3D_ERROR_UNSUPPORTED, place,
        "is compressed with Draco (KHR_draco_mesh_compression), which r3d does not "
        "read; `gltf-transform copy IN.glb OUT.glb` converts it");
}

bool r3d_gltf_check_extensions(r3d_gltf_document *document) {
    r3d_json *json = &document->json;
    const r3d_json_value required = r3d_json_member(json, R3D_JSON_ROOT, "extensionsRequired");
    for (r3d_json_value item = r3d_json_first(json, required); item;
         item = r3d_json_next(json, item)) {
        const r3d_bytes source = r3d_json_source(json, item);
        const r3d_word name = {source.data, source.size};
        if (r3d_json_is(json, item, "KHR_draco_mesh_compression"))
            return r3d_gltf_refuse_draco(json, R3D_JSON_ROOT);
        if (r3d_word_is_any(name, IGNORED_EXTENSIONS))
            r3d_json_warn(json, R3D_JSON_ROOT, "requires the extension %.*s, which is left out",
                          R3D_WORD_ARGS(name));
        else if (!r3d_word_is_any(name, KNOWN_EXTENSIONS))
            return r3d_json_fail(json, R3D_ERROR_UNSUPPORTED, R3D_JSON_ROOT,
                                 "requires the extension %.*s, which r3d does not read",
                                 R3D_WORD_ARGS(name));
    }
    return r3d_json_is_sound(json);
}

uint32_t r3d_gltf_index(const r3d_gltf_document *document, r3d_json_value value,
                        r3d_gltf_table table) {
    const r3d_json *json = &document->json;
    /* Some writers mean that there is none. */
    if (!value || r3d_json_is(json, value, "-1"))
        return R3D_NONE;
    const uint64_t index = r3d_json_count(json, value, R3D_NONE);
    if (index < document->counts[table])
        return (uint32_t)index;
    r3d_json_fail(json, R3D_ERROR_FORMAT, value, "names %s[%llu], but there are %u",
                  TABLE_NAMES[table], (unsigned long long)index, document->counts[table]);
    return R3D_NONE;
}

r3d_json_value r3d_gltf_follow(const r3d_gltf_document *document, r3d_json_value object,
                               const char *key, r3d_gltf_table table) {
    return r3d_gltf_item(
        document, table,
        r3d_gltf_index(document, r3d_json_member(&document->json, object, key), table));
}

r3d_json_value r3d_gltf_extension(const r3d_json *json, r3d_json_value object, const char *name) {
    return r3d_json_member(json, r3d_json_member(json, object, "extensions"), name);
}

const char *r3d_gltf_name(r3d_json *json, r3d_json_value object) {
    enum { LONGEST_NAME = 1024 }; /* a mesh's is read again for each of its nodes */
    const r3d_json_value name = r3d_json_member(json, object, "name");
    const char *text = json->tokens[name].type == R3D_JSON_STRING ? r3d_json_text(json, name) : "";
    if (strlen(text) <= LONGEST_NAME)
        return text;
    char *cut = r3d_json_alloc(json, LONGEST_NAME + 1, 1);
    return cut ? memcpy(cut, text, LONGEST_NAME) : "";
}

double r3d_gltf_number(const r3d_json *json, r3d_json_value object, const char *key, double usual) {
    return r3d_json_number(json, r3d_json_member(json, object, key), usual);
}

uint64_t r3d_gltf_count(const r3d_json *json, r3d_json_value object, const char *key,
                        uint64_t usual) {
    return r3d_json_count(json, r3d_json_member(json, object, key), usual);
}
