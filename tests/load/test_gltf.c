/* The glTF loader, on small files that are edits of one triangle. */
#include "meshes.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): pieces of JSON are joined within lists. */

/* Bytes 0 to 47 are the corners of a unit square as floats, in the order of a strip. Then come the
 * indices 0, 1, 2, 9 as bytes, and the floats 0, 0, 2. */
static const char TRIANGLE[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':0}]}],"
    "'materials':[{'name':'paint'}],'textures':[{'source':0},{'source':1}],"
    "'images':[{'uri':'a.tga'},{'uri':'b.tga'}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
    "{'bufferView':1,'componentType':5121,'type':'SCALAR','count':3},"
    "{'bufferView':2,'componentType':5126,'type':'VEC3','count':1}],"
    "'bufferViews':[{'buffer':0,'byteLength':48},{'buffer':0,'byteOffset':48,'byteLength':4},"
    "{'buffer':0,'byteOffset':52,'byteLength':12}],'buffers':[{'uri':'model.bin','byteLength':64}]"
    "}";
static const struct {
    float corners[12];
    uint8_t indices[4];
    float lift[3];
} BINARY = {{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, {0, 1, 2, 9}, {0, 0, 2}};

static served files[5];
static r3d_load_options options;
static r3d_error error;

/* `edits` are pairs, of a text and what replaces its first instance. ' stands for ". */
static r3d_mesh *try_edits(const char *const *edits) {
    buffer text = {0}, a = make_tga(1, 1, (uint32_t[]){0x80FF6633}),
           b = make_tga(1, 1, (uint32_t[]){0xFF3366FF});
    put(&text, "%s", TRIANGLE);
    for (; *edits; edits += 2) {
        const char *at = strstr(text.data, edits[0]);
        assert_non_null(at);
        buffer next = {0};
        put_bytes(&next, text.data, (size_t)(at - text.data));
        put_bytes(&next, edits[1], strlen(edits[1]));
        put_bytes(&next, at + strlen(edits[0]), strlen(at + strlen(edits[0])) + 1);
        free(text.data);
        text = next;
    }
    for (char *c = text.data; (c = strchr(c, '\''));)
        *c = '"';
    memcpy(files,
           (served[]){{"model.gltf", text.data, 0, 0},
                      {"model.bin", &BINARY, sizeof BINARY, 0},
                      {"a.tga", a.data, a.size, 0},
                      {"b.tga", b.data, b.size, 0},
                      {0}},
           sizeof files);
    options.files = serve(files);
    r3d_mesh *mesh = r3d_load_gltf("model.gltf", &options, &error);
    options = (r3d_load_options){0};
    free(text.data);
    free(a.data);
    free(b.data);
    return mesh;
}

static r3d_mesh *must(r3d_mesh *mesh) {
    if (!mesh)
        fail_msg("%s", error.message);
    return mesh;
}

#define EDITED(...) must(try_edits((const char *[]){__VA_ARGS__, NULL}))
#define REFUSED(status, part, ...)                                                                 \
    do {                                                                                           \
        assert_null(try_edits((const char *[]){__VA_ARGS__, NULL}));                               \
        assert_contains(error.message, part);                                                      \
        assert_int_equal(error.code, status);                                                      \
    } while (0)

static void assert_size(r3d_mesh *mesh, double area, r3d_vec3 high) {
    assert_near(mesh->info.area, area, 1e-6);
    assert_near(r3d_vec3_length(r3d_vec3_sub(mesh->info.bounds.high, high)), 0, 1e-6);
    r3d_mesh_destroy(mesh);
}

static void every_primitive_mode_is_drawn(void **state) {
    static const uint32_t counts[7][3] = {{4, 0, 0}, {0, 2, 0}, {0, 4, 0}, {0, 3, 0},
                                          {0, 0, 1}, {0, 0, 2}, {0, 0, 2}};
    for (int i = 0; i < 7; i++) {
        char mode[16];
        (void)snprintf(mode, sizeof mode, "'mode':%d", i);
        r3d_mesh *mesh = EDITED("'indices':1", mode);
        assert_true(mesh->info.point_count == counts[i][0] &&
                    mesh->info.line_count == counts[i][1] &&
                    mesh->info.triangle_count == counts[i][2]);
        triangle *faces = triangles_of(mesh, 2);
        assert_true(i != 5 || (face_normal(&faces[0]).z > 0 && face_normal(&faces[1]).z > 0));
        free(faces);
        r3d_mesh_destroy(mesh);
    }
}

#define SPARSE                                                                                     \
    "'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':"  \
    "2}}"

static void strides_sparse_elements_and_morph_targets_move_vertices(void **state) {
    assert_size(EDITED("'count':4", "'count':4," SPARSE), 1.5, (r3d_vec3){1, 1, 2});
    assert_size(EDITED("'byteLength':48", "'byteLength':64,'byteStride':16", "'count':4",
                       "'count':3,'byteOffset':12"),
                0.5, (r3d_vec3){1, 0, 1});
    assert_size(EDITED("'indices':1", "'indices':1,'targets':[{'POSITION':3}]", "'primitives'",
                       "'weights':[0.25],'primitives'", "'count':1}",
                       "'count':1},{'componentType':5126,'type':'VEC3','count':4," SPARSE "}"),
                sqrt(1.5) / 2, (r3d_vec3){1, 1, 0.5});
}

static void only_the_default_scene_is_drawn(void **state) {
    assert_size(EDITED("'scenes':[", "'scene':1,'scenes':[{'nodes':[1]},", "{'mesh':0}",
                       "{'mesh':0,'scale':[2,2,2]},{'mesh':0,'translation':[9,0,0]}"),
                2, (r3d_vec3){2, 2, 0});
}

static void many_nodes_and_instances_share_one_copy(void **state) {
    r3d_mesh *one = EDITED("", ""),
             *many =
                 EDITED("{'mesh':0}", "{'mesh':0,'children':[1]},{'mesh':0,'extensions':{'EXT_mesh_"
                                      "gpu_instancing':{'attributes':{'TRANSLATION':0}}}}");
    assert_int_equal(many->info.triangle_count, 5);
    assert_int_equal(many->meshlet_count, one->meshlet_count);
    assert_size(many, 2.5, (r3d_vec3){2, 2, 0});
    r3d_mesh_destroy(one);
}

static void a_named_node_is_a_part_that_holds_those_within_it(void **state) {
    r3d_mesh *mesh = EDITED("{'mesh':0}", "{'name':'car','children':[1,2]},{'name':'wheel','mesh':"
                                          "0},{'mesh':0,'translation':[2,0,0]}");
    const uint32_t car = r3d_mesh_find_part(mesh, "car"), wheel = r3d_mesh_find_part(mesh, "wheel");
    assert_true(mesh->info.part_count == 2 && car < 2 && wheel < 2);
    bool hidden[2] = {false};
    const r3d_override red = {car, R3D_ANY, {.diffuse = {1, 0, 0}}};
    const r3d_object object = {
        .mesh = mesh, .hidden_parts = hidden, .overrides = &red, .override_count = 1};
    assert_color(probe(&object, 0.2, 0.2), 0xFF0000);
    hidden[wheel] = true;
    assert_color(probe(&object, 0.2, 0.2), 0);
    assert_color(probe(&object, 2.2, 0.2), 0xFF0000);
    hidden[wheel] = false;
    hidden[car] = true;
    assert_color(probe(&object, 0.2, 0.2), 0);
    r3d_mesh_destroy(mesh);
}

static void a_names_escapes_become_printable_text(void **state) {
    require_utf16();
    r3d_mesh *mesh = EDITED("{'mesh':0}", "{'mesh':0,'name':'\\u00e9\\ud83d\\ude00\\/\\n'}");
    assert_string_equal(mesh->info.parts[0], "\xC3\xA9\xF0\x9F\x98\x80/?");
    r3d_mesh_destroy(mesh);
}

#define TEXTURED(index) "{'pbrMetallicRoughness':{'baseColorTexture':{'index':" #index "}}}"
#define VARIANTS                                                                                   \
    "'scenes'",                                                                                    \
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'sea'},{'name':'same'}]}},'"  \
        "scenes'",                                                                                 \
        "'material':0",                                                                            \
        "'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'"         \
        "variants':[0]}]}}",                                                                       \
        "{'name':'paint'}", TEXTURED(0) "," TEXTURED(1)

static void each_object_shows_its_own_variant(void **state) {
    r3d_mesh *mesh = EDITED(VARIANTS);
    assert_int_equal(mesh->info.variant_count, 2);
    assert_color(probe(&(r3d_object){.mesh = mesh}, 0.2, 0.2), 0xFF6633);
    assert_color(probe(&(r3d_object){.mesh = mesh, .variant = "sea"}, 0.2, 0.2), 0x3366FF);
    assert_color(probe(&(r3d_object){.mesh = mesh, .variant = "same"}, 0.2, 0.2), 0xFF6633);
    const r3d_object objects[] = {
        {.mesh = mesh},
        {.mesh = mesh, .variant = "sea", .world = r3d_mat4_translation((r3d_vec3){-1, 0, 0})},
        {.mesh = mesh, .variant = "gold"}};
    r3d_scene scene = {.objects = objects,
                       .object_count = 2,
                       .shading = R3D_SHADING_UNLIT,
                       .camera = {.eye = {0, 0, 3}, .projection = R3D_ORTHOGRAPHIC, .height = 2}};
    uint8_t pixels[16][16][4];
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend =
        r3d_memory_backend(&(r3d_memory_desc){.width = 16, .height = 16, .pixels = pixels}, NULL);
    assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
    assert_true(pixels[6][1][2] == 0xFF && pixels[6][9][2] == 0x33);
    scene.object_count = 3;
    assert_int_equal(r3d_render(renderer, &scene, backend, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "gold");
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
}

static void only_images_that_can_show_are_decoded_and_each_once(void **state) {
    r3d_mesh *mesh = EDITED("'b.tga'", "'model.bin'", "{'name':'paint'}",
                            "{'normalTexture':{'index':0},'occlusionTexture':{'index':0},'"
                            "emissiveTexture':{'index':1}}," TEXTURED(1));
    assert_warning(mesh, NULL);
    const r3d_material *m = mesh->info.materials;
    assert_true(mesh->info.material_count == 1 && m->normal_map.texture &&
                m->normal_map.texture == m->physical.occlusion_map.texture);
    assert_int_equal(files[2].opened, 1);
    r3d_mesh_destroy(mesh);
    options.only_variant = "sea";
    mesh = EDITED(VARIANTS, "'a.tga'", "'model.bin'");
    assert_warning(mesh, NULL);
    assert_color(probe(&(r3d_object){.mesh = mesh, .variant = "sea"}, 0.2, 0.2), 0x3366FF);
    r3d_mesh_destroy(mesh);
}

static void every_material_extension_is_read(void **state) {
    r3d_mesh *mesh = EDITED(
        "'name':'paint'",
        "'doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,'emissiveFactor':[0.2159,0,1],"
        "'pbrMetallicRoughness':{'metallicFactor':0.25,'roughnessFactor':0.75,'baseColorTexture':{'"
        "index':0,'texCoord':1}},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':5},'KHR_materials_ior'"
        ":{'ior':2},"
        "'KHR_materials_specular':{'specularFactor':0.75},'KHR_materials_transmission':{'"
        "transmissionFactor':0.5},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':0.125},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0,1,0],'sheenRoughnessFactor':0.375}}",
        "{'source':0},{'source':1}]",
        "{'source':0,'sampler':0}],'samplers':[{'magFilter':9728,'minFilter':9729,'wrapS':33648,'"
        "wrapT':33071}]");
    const r3d_material *m = mesh->info.materials;
    const r3d_physical *p = &m->physical;
    assert_true(m->kind == R3D_MATERIAL_PHYSICAL && !m->single_sided && !m->unlit &&
                m->alpha_mode == R3D_ALPHA_MODE_MASK && m->alpha_cutoff == 0.25f);
    assert_near(m->emission.r, 128 / 255.0, 1e-3);
    assert_near(p->ior, 2, 1e-6);
    assert_true(p->metal == 0.25f && p->roughness == 0.75f && p->emission_strength == 5 &&
                p->specular_loss == 0.25f && p->transmission == 0.5f);
    assert_true(p->clearcoat == 1 && p->clearcoat_roughness == 0.125f && p->sheen.g > 0.999f &&
                p->sheen_roughness == 0.375f);
    assert_true(m->uv_set == 1 && m->nearest && m->no_mips && m->wrap[0] == R3D_WRAP_MIRROR &&
                m->wrap[1] == R3D_WRAP_CLAMP);
    r3d_mesh_destroy(mesh);
    mesh = EDITED("'name':'paint'", "'extensions':{'KHR_materials_unlit':{}}");
    assert_true(mesh->info.materials->unlit && mesh->info.materials->single_sided);
    r3d_mesh_destroy(mesh);
}

static void what_is_out_of_range_is_named_by_its_place(void **state) {
    static const char *const rows[][3] = {
        {"'count':4", "'count':5", "accessors[0] ends at byte 60"},
        {"'count':4", "'count':4,'byteOffset':9007199254740000", "accessors[0]"},
        {"'count':4", "'count':-1", "accessors[0].count"},
        {"'count':3", "'count':3,'byteOffset':1", "accessors[1] holds the index 9"},
        {"'count':4",
         "'count':4,'sparse':{'count':1,'indices':{'bufferView':1,'byteOffset':3,'componentType':"
         "5121},'values':{'bufferView':2}}",
         "accessors[0].sparse.indices holds 9"},
        {"'byteLength':48", "'byteLength':65", "bufferViews[0] ends at byte 65"},
        {"'byteLength':48", "'byteLength':48,'byteStride':4",
         "accessors[0] has elements of 12 bytes"},
        {"'POSITION':0", "'POSITION':3",
         "meshes[0].primitives[0].attributes.POSITION names accessors[3]"},
        {"'POSITION':0", "'POSITION':1", "type does not suit"},
        {"'POSITION':0", "'POSITION':0,'NORMAL':2", "NORMAL is accessors[2], which has 1 elements"},
        {"'material':0", "'material':1", "names materials[1]"},
        {"'material':0", "'mode':7", "mode is not from 0 to 6"},
        {"'name':'paint'", "'normalTexture':{'index':2}",
         "materials[0].normalTexture.index names textures[2]"},
        {"{'mesh':0}", "{'mesh':0,'children':[1]},{'children':[0]}", "cycle"},
        {"{'mesh':0}", "{'mesh':0,'children':[1,2]},{'children':[2]},{}",
         "nodes[2] has two parents"},
        {"{'mesh':0}", "{'mesh':0,'matrix':[1]}", "nodes[0].matrix has fewer than 16"},
        {"{'mesh':0}", "{}", "no mesh to draw"},
        {"'model.bin'", "'data:application/octet-stream;base64,A*AA'",
         "buffers[0].uri is a damaged data URI"},
        {"'byteLength':64}]}", "'byteLength':64}]", "cut short"}};
    for (size_t i = 0; i < COUNT(rows); i++)
        REFUSED(R3D_ERROR_FORMAT, rows[i][2], rows[i][0], rows[i][1]);
}

/* `format` takes each number from 1 up. Free the result. */
static char *repeated(const char *format, int count, const char *end) {
    buffer text = {0};
    for (int i = 1; i <= count; i++)
        put(&text, format, i); /* NOLINT(clang-diagnostic-format-nonliteral) */
    put(&text, "%s", end);
    return text.data;
}

static void depth_and_what_multiplies_are_limited(void **state) {
    char *chain = repeated("{'children':[%d]},", 1024, "{'mesh':0}"),
         *nest = repeated("{'%d':", 100000, "");
    REFUSED(R3D_ERROR_LIMIT, "nodes[1024] is nested deeper", "{'mesh':0}", chain);
    REFUSED(R3D_ERROR_LIMIT, "more than 256 levels deep", "{'name':'paint'}", nest);
    allocation_counter counter = {0};
    options.allocator = counting_allocator(&counter);
    REFUSED(R3D_ERROR_LIMIT, "nodes[0] takes the scene past the limit", "{'mesh':0}",
            "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':3}}}}",
            "'count':1}", "'count':1},{'componentType':5126,'type':'VEC3','count':500000000}");
    assert_true(counter.peak < 1 << 20);
    options.limits.max_triangles = 1;
    REFUSED(R3D_ERROR_LIMIT,
            "nodes[1] takes the scene past the limit of 1 triangles (max_triangles)", "{'mesh':0}",
            "{'mesh':0,'children':[1]},{'mesh':0}");
    char *users = repeated("{'attributes':{'POSITION':%d},'indices':0},", 500,
                           "{'attributes':{'POSITION':1},'indices':0");
    char *copies =
        repeated("{'name':'%d','componentType':5126,'type':'VEC3','count':65000," SPARSE "},", 500,
                 "{'bufferView':0");
    REFUSED(R3D_ERROR_LIMIT, "unpacks to more than", "{'attributes':{'POSITION':0},'indices':1",
            users, "{'bufferView':0", copies, "'accessors':[",
            "'accessors':[{'bufferView':1,'componentType':5121,'type':'SCALAR','count':3},");
    char *poses = repeated("{'mesh':0,'weights':[%d]},", 2000, "{'mesh':0}"),
         *padding = repeated("x%d", 20000, "','primitives'");
    buffer named = {0};
    put(&named, "'name':'");
    put_bytes(&named, padding, strlen(padding) + 1);
    REFUSED(R3D_ERROR_LIMIT, "unpacks to more than", "'scenes':[{'nodes':[0]}],", "", "{'mesh':0}",
            poses, "'primitives'", named.data);
    r3d_mesh *mesh = EDITED("'primitives'", named.data);
    assert_int_equal(strlen(mesh->info.parts[0]), 1024);
    r3d_mesh_destroy(mesh);
    free(named.data);
    free(padding);
    free(poses);
    free(chain);
    free(nest);
    free(users);
    free(copies);
}

static void a_uri_leads_only_to_a_file_in_the_models_folder(void **state) {
    static const char *const uris[] = {"'../other.bin'", "'%2e%2e/other.bin'",
                                       "'https://example.invalid/other.bin'",
                                       "'file:///other.bin'"};
    for (size_t i = 0; i < COUNT(uris); i++)
        REFUSED(R3D_ERROR_FILE, "buffers[0] is the file", "'model.bin'", uris[i]);
    r3d_mesh *mesh =
        EDITED("{'name':'paint'}", TEXTURED(0), "'a.tga'", "'https://example.invalid/other.png'");
    assert_warning(mesh, "other.png");
    r3d_mesh_destroy(mesh);
}

static void what_r3d_does_not_read_is_named_with_a_way_to_convert_it(void **state) {
    REFUSED(R3D_ERROR_UNSUPPORTED, "`gltf-transform copy", "'scenes'",
            "'extensionsRequired':['KHR_draco_mesh_compression'],'scenes'");
    REFUSED(R3D_ERROR_UNSUPPORTED, "`gltf-pipeline", "2.0", "1.0");
    r3d_mesh *mesh = EDITED("{'name':'paint'}", TEXTURED(0), "'a.tga'",
                            "'data:image/ktx2;base64,q0tUWCAyMLsNChoKAAAAAAAAAAA='");
    assert_warning(mesh, "`gltf-transform ktxdecompress");
    r3d_mesh_destroy(mesh);
    static const char *const others[][2] = {
        {"Kaydara FBX Binary  ", "FBX"},
        {"; FBX 7.4.0 project file\n", "FBX"},
        {"<?xml version=\"1.0\"?>\n<COLLADA xmlns=\"\">", "COLLADA"},
        {"#usda 1.0\n(\n", "USD"},
        {"PXR-USDC", "USD"},
        {"ISO-10303-21;\nHEADER;\n", "STEP"}};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_refused(others[i][0], strlen(others[i][0]), R3D_ERROR_FORMAT, others[i][1]);
        assert_refused(others[i][0], strlen(others[i][0]), R3D_ERROR_FORMAT, "export");
    }
}

static void a_binary_file_that_is_cut_anywhere_says_so(void **state) {
    buffer file = read_file(GLTF_SEEDS "all.glb");
    for (size_t size = 4; size < file.size; size += 7) {
        assert_null(r3d_load_memory(file.data, size, "cut.glb", NULL, &error));
        assert_true(strstr(error.message, "cut short") || strstr(error.message, "no binary chunk"));
    }
    free(file.data);
}

/* NOLINTEND(bugprone-suspicious-missing-comma) */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_primitive_mode_is_drawn),
        cmocka_unit_test(strides_sparse_elements_and_morph_targets_move_vertices),
        cmocka_unit_test(only_the_default_scene_is_drawn),
        cmocka_unit_test(many_nodes_and_instances_share_one_copy),
        cmocka_unit_test(a_named_node_is_a_part_that_holds_those_within_it),
        cmocka_unit_test(a_names_escapes_become_printable_text),
        cmocka_unit_test(each_object_shows_its_own_variant),
        cmocka_unit_test(only_images_that_can_show_are_decoded_and_each_once),
        cmocka_unit_test(every_material_extension_is_read),
        cmocka_unit_test(what_is_out_of_range_is_named_by_its_place),
        cmocka_unit_test(depth_and_what_multiplies_are_limited),
        cmocka_unit_test(a_uri_leads_only_to_a_file_in_the_models_folder),
        cmocka_unit_test(what_r3d_does_not_read_is_named_with_a_way_to_convert_it),
        cmocka_unit_test(a_binary_file_that_is_cut_anywhere_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
