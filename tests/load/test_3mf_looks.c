/* A 3MF model's materials, colours, textures and layers, and what slicers add. */
#include "packages.h"

#define RED_AND_BLUE                                                                               \
    "<basematerials id='8'><base name='red' displaycolor='#FF0000'/>"                              \
    "<base name='blue' displaycolor='#0000ff80'/></basematerials>"
#define COLORS(id, a, b)                                                                           \
    "<m:colorgroup id='" #id "'><m:color color='" a "'/><m:color color='" b "'/></m:colorgroup>"
#define COORDINATES(id, texture, high)                                                             \
    "<m:texture2dgroup id='" #id "' texid='" #texture                                              \
    "'><m:tex2coord u='0' v='0'/><m:tex2coord u='" #high "' v='0'/><m:tex2coord u='" #high         \
    "' v='" #high "'/><m:tex2coord u='0' v='" #high "'/></m:texture2dgroup>"
#define MAPPED_SQUARE(object, id)                                                                  \
    SQUARE_OBJECT("id='1' " object, "pid='" #id "' p1='0' p2='1' p3='2'",                          \
                  "pid='" #id "' p1='0' p2='2' p3='3'")
#define BAMBU(objects)                                                                             \
    "\n==Metadata/project_settings.config\n{\"default_filament_colour\": "                         \
    "[\"#123456\"],\n\"filament_colour\": [\n"                                                     \
    "\"#FF0000\",\n\"#00FF00FF\",\n\"#0000FF\",\n\"#00000000\"\n],\n\"other\": [\"#FFFFFF\"]}"     \
    "\n==Metadata/model_settings.config\n<config>" objects "</config>"
#define EXTRUDER(number) "<metadata key='extruder' value='" #number "'/>"

static void base_materials_keep_their_names_and_alphas(void **state) {
    r3d_mesh *mesh = load_listing(
        MODEL(SQUARE_OBJECT("id='1' pid='8' pindex='0'", "", "p1='1'") RED_AND_BLUE, ITEM(1)), 0);
    assert_int_equal(r3d_mesh_find_material(mesh, "blue"), 1);
    assert_halves(mesh, 0xFF0000, 0x000080);
}

static void colours_blend_between_corners_beside_plain_triangles(void **state) {
    assert_halves(load_listing(MODEL(COLORS(2, "#00000000", "#C80000") SQUARE_OBJECT(
                                         "id='1'", "pid='2' p1='0' p2='1' p3='1'", ""),
                                     ITEM(1)),
                               0),
                  0x960000, 0xCCCCCC);
}

static void a_composite_mixes_its_materials(void **state) {
    assert_halves(
        load_listing(MODEL(RED_AND_BLUE "<m:compositematerials id='2' matid='8' matindices='1 0'>"
                                        "<m:composite values='0.1 0.3'/><m:composite values='0 "
                                        "0'/></m:compositematerials>" SQUARE_OBJECT(
                                            "id='1'", "pid='2' p1='0'", "pid='2' p1='1'"),
                           ITEM(1)),
                     0),
        0xBF0040, 0x800080);
}

static void a_component_takes_the_colour_of_what_holds_it_and_is_still_stored_once(void **state) {
    r3d_mesh *mesh = load_listing(
        MODEL(COLORS(4, "#FF0000", "#00FF00") SQUARE_OBJECT(
                  "id='1'", "",
                  "pid='4' p1='0'") "<object id='2' pid='4' pindex='0'><components><component "
                                    "objectid='1'/></components></object>"
                                    "<object id='3' pid='4' pindex='1'><components><component "
                                    "objectid='1'/></components></object>",
              MOVED("item", 2, 2) ITEM(3)),
        0);
    assert_int_equal(mesh->meshlet_count, 2);
    assert_color(color_at(mesh, 2.75, 0.25), 0xFF0000);
    assert_halves(mesh, 0x00FF00, 0xFF0000);
}

/* halves.tga is blue above and red below. veil.tga is clear on the left, and half green on the
 * right. */
static r3d_mesh *load_with_images(const char *model) {
    require_3mf();
    uint32_t halves[16], veil[16];
    for (size_t i = 0; i < 16; i++) {
        halves[i] = i < 8 ? 0xFF0000FF : 0xFFFF0000;
        veil[i] = i < 8 ? 0x00FFFFFF : 0x8000FF00;
    }
    buffer listing = {0}, images[] = {make_tga(1, 16, halves), make_tga(16, 1, veil)};
    put(&listing, "%s", model);
    for (size_t i = 0; i < COUNT(images); i++) {
        put(&listing, "\n==3D/%s.tga\n", i ? "veil" : "halves");
        put_bytes(&listing, images[i].data, images[i].size);
        free(images[i].data);
    }
    r3d_mesh *mesh = load_listing(listing.data, listing.size);
    free(listing.data);
    return mesh;
}

#define HALVES(style) "<m:texture2d id='2' path='/3D/halves.tga' tilestylev='" style "'/>"
#define VEIL "<m:texture2d id='5' path='/3D/veil.tga'/>"

static void a_texture_repeats_mirrors_clamps_or_ends_as_it_says(void **state) {
    static const char *const styles[] = {"wrap", "mirror", "clamp", "none"};
    static const uint32_t beyond[][2] = {
        {0xFF0000, 0xFF}, {0xFF, 0xFF0000}, {0xFF, 0xFF}, {0xFF00, 0xFF00}};
    for (size_t i = 0; i < COUNT(styles); i++) {
        buffer model = {0};
        put(&model,
            MODEL(HALVES("%s") COORDINATES(3, 2, 2) COLORS(4, "#00FF00", "#000000")
                      MAPPED_SQUARE("pid='4' pindex='0'", 3),
                  ITEM(1)),
            styles[i]);
        r3d_mesh *mesh = load_with_images(model.data);
        assert_color(color_at(mesh, 0.5, 0.125), 0xFF0000);
        assert_color(color_at(mesh, 0.5, 0.375), 0x0000FF);
        assert_color(color_at(mesh, 0.5, 0.625), beyond[i][0]);
        assert_color(color_at(mesh, 0.5, 0.875), beyond[i][1]);
        r3d_mesh_destroy(mesh);
        free(model.data);
    }
}

static void a_lone_texture_is_opaque_and_a_missing_one_is_a_warning(void **state) {
    assert_halves(load_with_images(MODEL(VEIL COORDINATES(3, 5, 1) MAPPED_SQUARE("", 3), ITEM(1))),
                  0x00FF00, 0xFFFFFF);
    r3d_mesh *mesh =
        load_listing(MODEL(VEIL COORDINATES(3, 5, 1) MAPPED_SQUARE("", 3), ITEM(1)), 0);
    assert_warning(mesh, "'/3D/veil.tga' is not in the archive");
    assert_color(color_at(mesh, 0.5, 0.5), 0xCCCCCC);
    r3d_mesh_destroy(mesh);
}

#define LAYERS(groups, methods, a, b, c, d)                                                        \
    "<m:multiproperties id='9' pids='" groups "' blendmethods='" methods "'><m:multi pindices='" a \
    "'/><m:multi pindices='" b "'/><m:multi pindices='" c "'/><m:multi pindices='" d               \
    "'/></m:multiproperties>" MAPPED_SQUARE("", 9)

/* Half of full light is level 188. */
static void layers_are_blended_as_light(void **state) {
    assert_halves(load_with_images(MODEL(RED_AND_BLUE VEIL COORDINATES(6, 5, 1)
                                             LAYERS("8 6", "", "0", "0 1", "0 2", "0 3"),
                                         ITEM(1))),
                  0xBBBC00, 0xFF0000);
    assert_halves(
        load_with_images(MODEL(HALVES("wrap") COORDINATES(3, 2, 1) COLORS(4, "#80FFFF", "#000000")
                                   LAYERS("4 3", "multiply", "0 0", "0 1", "0 2", "0 3"),
                               ITEM(1))),
        0x800000, 0x0000FF);
    assert_halves(load_listing(MODEL(RED_AND_BLUE COLORS(4, "#00FF0080", "#000000")
                                         LAYERS("8 4", "mix", "0", "0", "0", "0"),
                                     ITEM(1)),
                               0),
                  0xBBBC00, 0xBBBC00);
}

static void layers_may_each_have_their_own_coordinates(void **state) {
    r3d_mesh *mesh =
        load_with_images(MODEL(HALVES("wrap") VEIL COORDINATES(3, 2, 1) COORDINATES(6, 5, 1)
                                   LAYERS("3 6", "mix", "0 1", "1 0", "2 3", "3 2"),
                               ITEM(1)));
    assert_int_equal(mesh->info.triangle_count, 2);
    assert_halves(mesh, 0xFF0000, 0x00BCBB);
}

static void bambu_parts_have_their_names_and_filaments_and_helpers_are_left_out(void **state) {
    r3d_mesh *mesh = load_listing(
        MODEL(PLAIN_SQUARE "<object id='2'><components>" MOVED("component", 1, 0)
                  MOVED("component", 1, 2) MOVED("component", 1, 4) "</components></object>",
              ITEM(2))
            BAMBU("<object id='2'><metadata key='name' value='sign'/>" EXTRUDER(
                2) "<part id='1' subtype='normal_part'><metadata key='name' value='plate'/></part>"
                   "<part id='1' subtype='negative_part'/><part id='1' "
                   "subtype='normal_part'>" EXTRUDER(3) "</part></object>"),
        0);
    assert_string_equal(mesh->info.parts[0], "sign");
    assert_string_equal(mesh->info.parts[1], "plate");
    assert_int_equal(mesh->meshlet_count, 1);
    assert_color(color_at(mesh, 2.5, 0.5), 0);
    assert_color(color_at(mesh, 4.5, 0.5), 0x0000FF);
    assert_halves(mesh, 0x00FF00, 0x00FF00);
}

static void prusa_volumes_have_their_extruders_colours(void **state) {
    assert_halves(
        load_listing(
            MODEL(PLAIN_SQUARE, ITEM(1)) "\n==Metadata/Slic3r_PE.config\n; extruder_colour = "
                                         "\"\";#00FF00\n; filament_colour = #FF0000;#0000FF\n"
                                         "\n==Metadata/Slic3r_PE_model.config\n<config><object "
                                         "id='1'><volume firstid='1' lastid='1'>" EXTRUDER(
                                             2) "</volume></object></config>",
            0),
        0xFF0000, 0x00FF00);
}

static void curas_helpers_are_left_out(void **state) {
    assert_listing_refused(
        MODEL("<object id='1'><metadatagroup><metadata name='cura:anti_overhang_mesh'>True"
              "</metadata></metadatagroup><mesh>" SQUARE_VERTICES "<triangles><triangle v1='0' "
              "v2='1' v3='2'/></triangles></mesh></object>",
              ITEM(1)),
        R3D_ERROR_FORMAT, "only a slicer's helpers");
}

/* The triangle is (0, 0), (1, 0), (1, 1). Its children are red, green and blue, and then bare. */
static void a_painted_triangle_is_split_as_the_slicer_split_it(void **state) {
    static const struct {
        const char *digits;
        double places[4][2];
    } rows[] = {{"481", {{0.9, 0.1}, {0.95, 0.8}}},
                {"485", {{0.95, 0.8}, {0.3, 0.1}}},
                {"480C2", {{0.3, 0.1}, {0.6, 0.2}, {0.9, 0.5}}},
                {"480C03", {{0.3, 0.1}, {0.9, 0.1}, {0.95, 0.8}, {0.65, 0.35}}}};
    static const uint32_t colors[] = {0xFF0000, 0x00FF00, 0x0000FF, 0x333333};
    require_3mf();
    for (size_t i = 0; i < 2 * COUNT(rows); i++) {
        buffer listing = {0};
        put(&listing,
            MODEL(SQUARE_OBJECT("id='1'", "%s='%s'", ""), ITEM(1))
                BAMBU("<object id='1'>" EXTRUDER(4) "</object>"),
            i % 2 ? "paint_color" : "slic3rpe:mmu_segmentation", rows[i / 2].digits);
        r3d_mesh *mesh = load_listing(listing.data, 0);
        assert_near(mesh->info.area, 1, 1e-12);
        for (size_t k = 0; k < 4 && rows[i / 2].places[k][0] > 0; k++)
            assert_color(color_at(mesh, rows[i / 2].places[k][0], rows[i / 2].places[k][1]),
                         colors[k]);
        r3d_mesh_destroy(mesh);
        free(listing.data);
    }
}

/* The square is folded a little along its diagonal, whose middle is a corner of the first leaf. */
static void a_split_triangle_keeps_its_smooth_normals_and_its_colours(void **state) {
    r3d_mesh *mesh = load_listing(
        MODEL(COLORS(2, "#000000",
                     "#C80000") "<object id='1'><mesh><vertices><vertex x='0' y='0' z='0'/>"
                                "<vertex x='1' y='0' z='0'/><vertex x='1' y='1' z='0'/><vertex "
                                "x='0' y='1' z='0.2'/></vertices><triangles>"
                                "<triangle v1='0' v2='1' v3='2' pid='2' p1='0' p2='1' p3='1' "
                                "paint_color='005'/>"
                                "<triangle v1='0' v2='2' v3='3'/></triangles></mesh></object>",
              ITEM(1)),
        0);
    triangle *t = triangles_of(mesh, 3);
    assert_near(t[0].at[0].x, 0.5, 0);
    assert_near(t[0].normals[0].x, (t[2].normals[0].x + t[2].normals[1].x) / 2, 1e-3);
    assert_true(t[0].normals[0].x > 0.08);
    free(t);
    assert_halves(mesh, 0x960000, 0xCCCCCC);
}

static void a_black_filament_is_opaque_and_light_enough_to_shade(void **state) {
    r3d_mesh *mesh = load_listing(MODEL(COLORS(2, "#000000", "#FFFFFF")
                                            SQUARE_OBJECT("id='1'", "paint_color='1C'", "pid='2'"),
                                        ITEM(1)) BAMBU(""),
                                  0);
    assert_string_equal(mesh->info.materials[0].name, "filament 4");
    assert_halves(mesh, 0x333333, 0x333333);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base_materials_keep_their_names_and_alphas),
        cmocka_unit_test(colours_blend_between_corners_beside_plain_triangles),
        cmocka_unit_test(a_composite_mixes_its_materials),
        cmocka_unit_test(a_component_takes_the_colour_of_what_holds_it_and_is_still_stored_once),
        cmocka_unit_test(a_texture_repeats_mirrors_clamps_or_ends_as_it_says),
        cmocka_unit_test(a_lone_texture_is_opaque_and_a_missing_one_is_a_warning),
        cmocka_unit_test(layers_are_blended_as_light),
        cmocka_unit_test(layers_may_each_have_their_own_coordinates),
        cmocka_unit_test(bambu_parts_have_their_names_and_filaments_and_helpers_are_left_out),
        cmocka_unit_test(prusa_volumes_have_their_extruders_colours),
        cmocka_unit_test(curas_helpers_are_left_out),
        cmocka_unit_test(a_painted_triangle_is_split_as_the_slicer_split_it),
        cmocka_unit_test(a_split_triangle_keeps_its_smooth_normals_and_its_colours),
        cmocka_unit_test(a_black_filament_is_opaque_and_light_enough_to_shade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
