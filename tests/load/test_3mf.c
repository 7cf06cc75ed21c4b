/* A 3MF package's archive, XML, objects and limits. */
#include "packages.h"

static void an_object_is_a_named_part_and_is_stored_once(void **state) {
    r3d_mesh *mesh = load_listing(
        MODEL("<object id='5' name='axle'><components>" MOVED("component", 1, 0) MOVED(
                  "component", 1, 2) MOVED("component", 2, 4)
                  MOVED("component", 3, 6) "</components></object>" SQUARE_OBJECT(
                      "id='1' name='wheel'", "", "") SQUARE_OBJECT("id='2' name='wheel'", "", "")
                      SQUARE_OBJECT("id='3'", "", "") SQUARE_OBJECT("id='4' name='unused'", "", ""),
              ITEM(5) MOVED("item", 5, 10) MOVED("item", 1, 20)),
        0);
    static const char *const parts[] = {"axle", "wheel", "wheel (2)", "object 3"};
    assert_warning(mesh, NULL);
    assert_int_equal(mesh->info.part_count, COUNT(parts));
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_string_equal(mesh->info.parts[i], parts[i]);
    assert_int_equal(mesh->info.triangle_count, 18);
    assert_int_equal(mesh->meshlet_count, 3);
    assert_true(mesh->info.up.z == 1 && mesh->info.bounds.high.x == 21);
    const r3d_object without_axle = {.mesh = mesh,
                                     .hidden_parts = (bool[]){true, false, false, false}};
    assert_color(probe(&without_axle, 12.5, 0.5), 0);
    assert_color(probe(&without_axle, 20.5, 0.5), 0xCCCCCC);
    r3d_mesh_destroy(mesh);
}

static void parts_are_found_whatever_their_case_escapes_and_prefixes(void **state) {
    r3d_mesh *mesh = load_listing(
        "==_rels/.rels\n<Relationships><Relationship Target='3d/Main%20Part.MODEL' "
        "Type='http://example.org/3dmodel'/></Relationships>\n==3D\\main%20part.model\n"
        "\xEF\xBB\xBF<c:model><c:build><c:item q:path='/3D/B.model' objectid=' 1 "
        "'/></c:build></c:model>\n"
        "==3D/b.model\n<model><resources>" PLAIN_SQUARE
        "</resources><build>" ITEM(1) "</build></model>",
        0);
    assert_warning(mesh, NULL);
    assert_int_equal(mesh->info.triangle_count, 2);
    r3d_mesh_destroy(mesh);
}

static void defects_with_one_reading_are_warnings(void **state) {
    static const char *const rows[][2] = {
        {MODEL(PLAIN_SQUARE, ""), "no items"},
        {MODEL(PLAIN_SQUARE,
               ITEM(1)) "\n==Metadata/model_settings.config\n<config><a b='R&D'/></config>",
         "settings are faulty"},
        {MODEL(PLAIN_SQUARE,
               MOVED("item", 1, 1) "<item objectid='1' transform='1,0 0 0 0 1 0 0 0 1 0 0 0'/>"),
         "decimal mark"},
        {MODEL(SQUARE_OBJECT("id='1'", "pid='7' p1='0'", ""), ITEM(1)), "group 7 is not defined"},
        {MODEL(SQUARE_OBJECT("id='1'", "paint_color='43'", ""), ITEM(1)),
         "painting cannot be read"},
        {MODEL(PLAIN_SQUARE "<object id='2'><mesh>" SQUARE_VERTICES
                            "<b:beamlattice/></mesh></object>",
               ITEM(1) ITEM(2)),
         "object 2 has a beam lattice"},
        {ROOT_PART "<model requiredextensions='p x' xmlns:p='a/production/1' xmlns:x='urn:new' "
                   "xmlns:y='urn:optional'><resources>" PLAIN_SQUARE
                   "</resources><build>" ITEM(1) "</build></model>",
         "'urn:new'"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        r3d_mesh *mesh = load_listing(rows[i][0], 0);
        assert_warning(mesh, rows[i][1]);
        assert_true(mesh->info.triangle_count >= 2);
        r3d_mesh_destroy(mesh);
    }
}

static void other_defects_are_refused_by_their_cause(void **state) {
    static const char *const rows[][2] = {
        {"==notes.txt\nhello", "ZIP archive with no 3MF model"},
        {ROOT_PART "<svg/>", "no model"},
        {ROOT_PART "<model>\n<resources>", "3D/3dmodel.model:2: the XML is cut short"},
        {ROOT_PART "<model><a></model>", "mismatched tag"},
        {MODEL("", ""), "empty"},
        {MODEL(PLAIN_SQUARE, ITEM(2)), "object 2 of '3D/3dmodel.model' is not defined"},
        {MODEL(PLAIN_SQUARE PLAIN_SQUARE, ITEM(1)), "two objects have the id 1"},
        {MODEL("", "<item p:path='/3D/gone.model' objectid='1'/>"),
         "lacks the part '/3D/gone.model'"},
        {MODEL(PLAIN_SQUARE, "<item objectid='1' transform='1 0 0'/>"), "twelve finite numbers"},
        {MODEL("<object id='1'><mesh><vertices><vertex x='0' y='0'/>", ""), "lacks x, y or z"},
        {MODEL(SQUARE_OBJECT("id='1'", "/><triangle v1='0' v2='-1' v3='1'", ""), ""),
         "lacks an index"},
        {MODEL(SQUARE_OBJECT("id='1'", "/><triangle v1='0' v2='4' v3='1'", ""), ITEM(1)),
         "triangle 1 of object 1 names vertex 4"},
        {MODEL("<object id='1'><components><component objectid='2'/></components></object>"
               "<object id='2'><components><component objectid='1'/></components></object>",
               ITEM(1)),
         "cycle"},
        {ROOT_PART "<!DOCTYPE model [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;&a;'>]><model>&b;</model>",
         "entity"},
        {"==3D/3dmodel.model 9\n<model></model>", "damaged"}};
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_listing_refused(rows[i][0], R3D_ERROR_FORMAT, rows[i][1]);
    assert_listing_refused(MODEL("<object id='1'><mesh><b:beamlattice/></mesh></object>", ITEM(1)),
                           R3D_ERROR_UNSUPPORTED, "beam lattice");
}

static void an_archive_that_is_cut_or_damaged_says_so(void **state) {
    require_3mf();
    buffer file = read_file(TWINS "3mf-production/quirk/model.3mf");
    for (size_t size = 4; size < file.size; size += 7)
        assert_refused(file.data, size, R3D_ERROR_FORMAT, "cut short");
    free(file.data);
    file = pack(MODEL(PLAIN_SQUARE, ITEM(1)), 0);
    *(char *)memchr(file.data + 120, '0', 100) = '7';
    assert_refused(file.data, file.size, R3D_ERROR_FORMAT, "CRC");
    free(file.data);
}

static void an_archive_that_inflates_past_the_limits_is_refused_unread(void **state) {
    assert_listing_refused("==3D/3dmodel.model 4000000000\n<model/>", R3D_ERROR_LIMIT, "200 times");
    buffer file = pack("==3D/3dmodel.model 5000\n<model/>", 0);
    check_refused(file.data, file.size, &(r3d_load_options){.limits.max_file_size = 4999},
                  R3D_ERROR_LIMIT, "max_file_size", __FILE__, __LINE__);
    free(file.data);
}

/* Each object but the first holds so many of the one before. */
static void assert_tower_refused(const char *first, int levels, int copies, const char *part) {
    buffer listing = {0};
    put(&listing, ROOT_PART "<model><resources>%s", first);
    for (int id = 2; id <= levels; id++) {
        put(&listing, "<object id='%d'><components>", id);
        for (int i = 0; i < copies; i++)
            put(&listing, "<component objectid='%d'/>", id - 1);
        put(&listing, "</components></object>");
    }
    put(&listing, "</resources><build><item objectid='%d'/></build></model>", levels);
    assert_listing_refused(listing.data, R3D_ERROR_LIMIT, part);
    free(listing.data);
}

static void components_that_multiply_past_the_limits_are_refused_unbuilt(void **state) {
    require_3mf();
    assert_tower_refused(PLAIN_SQUARE, 60, 2, "instances");
    assert_tower_refused("<object id='1'/>", 20, 10, "instances");
    assert_tower_refused(PLAIN_SQUARE, 200, 1, "nested deeper");
    buffer file = pack(MODEL(PLAIN_SQUARE, ITEM(1) ITEM(1)), 0);
    check_refused(file.data, file.size, &(r3d_load_options){.limits.max_triangles = 3},
                  R3D_ERROR_LIMIT, "max_triangles", __FILE__, __LINE__);
    check_refused(file.data, file.size, &(r3d_load_options){.limits.max_vertices = 3},
                  R3D_ERROR_LIMIT, "max_vertices", __FILE__, __LINE__);
    free(file.data);
}

static void xml_that_is_too_deep_is_refused(void **state) {
    require_3mf();
    buffer listing = {0};
    put(&listing, ROOT_PART "<model>");
    for (int i = 0; i < 100; i++)
        put(&listing, "<a>");
    assert_listing_refused(listing.data, R3D_ERROR_LIMIT, "nested deeper");
    free(listing.data);
}

enum { ROWS = 6000 };

/* A strip, each of whose rows is closed with `ending`. `aside` follows the middle vertex. */
static buffer make_strip(const char *ending, const char *aside, int aside_count) {
    buffer listing = {0};
    put(&listing, ROOT_PART "<model><resources><object id='1'><mesh><vertices>\n");
    for (int i = 0; i < ROWS + 2; i++) {
        put(&listing, "<vertex x='%d' y='%d' z='0.%d'%s\n", i / 2, i % 2, i,
            *ending ? ending : "></vertex>");
        for (int k = 0; i == ROWS / 2 && k < aside_count; k++)
            put(&listing, "%s<vertex x='9' y='9' z='9'/>%s", k ? "" : aside,
                k + 1 < aside_count ? ""
                : aside[1] == '!'   ? "-->"
                                    : "</other>");
    }
    put(&listing, "</vertices><triangles>\n");
    for (int i = 0; i < ROWS; i++)
        put(&listing, "<triangle v1='%d' v2='%d' v3='%d' paint_color='%s'%s\n", i, i + 1, i + 2,
            i % 1000 < 500 ? ""
            : i % 2        ? "8"
                           : "481",
            *ending ? ending : "></triangle>");
    put(&listing, "</triangles></mesh></object></resources><build>" ITEM(1) "</build></model>");
    return listing;
}

/* With end tags, the rows are all left to the one reader. */
static void a_long_mesh_is_the_same_however_its_xml_is_shared_out(void **state) {
    require_3mf();
    const buffer listings[] = {make_strip("", "", 0), make_strip("/>", "", 0),
                               make_strip(" />\r", "<!-- ", 6000),
                               make_strip("/>", "<other>", 6000)};
    uint64_t first = 0;
    for (size_t i = 0; i < COUNT(listings); i++) {
        r3d_mesh *mesh = load_listing(listings[i].data, 0);
        assert_int_equal(mesh->info.triangle_count, ROWS + ROWS / 4);
        first = i ? first : mesh_hash(mesh);
        assert_true(mesh_hash(mesh) == first);
        r3d_mesh_destroy(mesh);
        free(listings[i].data);
    }
}

static void an_error_far_into_a_mesh_has_its_line(void **state) {
    require_3mf();
    buffer listing = make_strip("/>", "", 0);
    strstr(listing.data, "v1='5000'")[0] = 'w';
    buffer file = pack(listing.data, 0);
    assert_refused(file.data, file.size, R3D_ERROR_FORMAT, "3dmodel.model:11005: a triangle lacks");
    free(file.data);
    free(listing.data);
}

static void r3d_load_3mf_reads_nothing_else_or_names_what_the_build_lacks(void **state) {
    r3d_error error;
    r3d_mesh *mesh = r3d_load_3mf(TWINS "3mf-zip64/quirk/model.3mf", NULL, &error);
#ifdef R3D_HAVE_3MF
    assert_int_equal(mesh->info.triangle_count, 24);
    assert_null(r3d_load_3mf(TWINS "ply-splat/quirk/model.ply", NULL, &error));
#else
    assert_null(mesh);
    assert_contains(error.message, "expat and libzip");
#endif
    r3d_mesh_destroy(mesh);
    assert_null(r3d_load_obj(TWINS "3mf-zip64/quirk/model.3mf", NULL, &error));
    assert_contains(error.message, "3MF");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_is_a_named_part_and_is_stored_once),
        cmocka_unit_test(parts_are_found_whatever_their_case_escapes_and_prefixes),
        cmocka_unit_test(defects_with_one_reading_are_warnings),
        cmocka_unit_test(other_defects_are_refused_by_their_cause),
        cmocka_unit_test(an_archive_that_is_cut_or_damaged_says_so),
        cmocka_unit_test(an_archive_that_inflates_past_the_limits_is_refused_unread),
        cmocka_unit_test(components_that_multiply_past_the_limits_are_refused_unbuilt),
        cmocka_unit_test(xml_that_is_too_deep_is_refused),
        cmocka_unit_test(a_long_mesh_is_the_same_however_its_xml_is_shared_out),
        cmocka_unit_test(an_error_far_into_a_mesh_has_its_line),
        cmocka_unit_test(r3d_load_3mf_reads_nothing_else_or_names_what_the_build_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
