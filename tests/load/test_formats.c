/* STL and the 3ds Max text mesh. */
#include "meshes.h"

static const float CORNERS[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const int FACES[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}};

static void assert_tetrahedron(const void *data, size_t size, const char *name,
                               const char *warning) {
    served files[] = {{name, data, size, 0}, {0}};
    r3d_mesh *mesh = load_served(files);
    assert_warning(mesh, warning);
    assert_int_equal(mesh->info.triangle_count, 4);
    assert_near(mesh->info.area, 1.5 + sqrt(3) / 2, 1e-12);
    assert_true(mesh->nodes[0].closed);
    r3d_mesh_destroy(mesh);
}

static buffer binary_stl(const char *header, uint32_t count) {
    buffer out = {0};
    put(&out, "%-80s", header);
    put_bytes(&out, &count, 4);
    for (int f = 0; f < 4; f++) {
        put_bytes(&out, (float[3]){0}, 12);
        for (int k = 0; k < 3; k++)
            put_bytes(&out, CORNERS[FACES[f][k]], 12);
        put_bytes(&out, "\0", 2);
    }
    return out;
}

static buffer text_stl(const char *start, const char *facet, const char *end,
                       const char *line_end) {
    buffer out = {0};
    put(&out, "%s%s", start, line_end);
    for (int f = 0; f < 4; f++) {
        put(&out, "%s%s outer loop%s", facet, line_end, line_end);
        for (int k = 0; k < 3; k++) {
            const float *p = CORNERS[FACES[f][k]];
            put(&out, "\tVertex %e %g %f%s", p[0], p[1], p[2], line_end);
        }
        put(&out, "%sloop%s%sfacet%s", end, line_end, end, line_end);
    }
    put(&out, "%ssolid", end);
    return out;
}

static void binary_stl_loads_whatever_its_header_says(void **state) {
    (void)state;
    static const char *const headers[] = {"", "solid part\nfacet normal 0 0 1", "# made by\n",
                                          "<html>", "\xFF\xFE"};
    for (size_t i = 0; i < COUNT(headers); i++) {
        buffer file = binary_stl(headers[i], 4);
        assert_tetrahedron(file.data, file.size, "no extension", NULL);
        put(&file, "\r\n");
        assert_tetrahedron(file.data, file.size, "MODEL.STL", "2 bytes after the last triangle");
        free(file.data);
    }
    buffer uncounted = binary_stl("", 0);
    assert_tetrahedron(uncounted.data, uncounted.size, "model.stl", "counts no triangles");
    free(uncounted.data);
}

static void a_wrong_count_gives_way_to_the_facets_that_are_there(void **state) {
    (void)state;
    static const uint32_t counts[] = {1, 3, 5, 12, 0x20202020, UINT32_MAX};
    for (size_t i = 0; i < COUNT(counts); i++) {
        buffer file = binary_stl("", counts[i]);
        assert_tetrahedron(file.data, file.size, "model.stl", "but the file holds 4");
        free(file.data);
    }
    buffer padded = binary_stl("", 4);
    put_bytes(&padded, (char[100]){0}, 100);
    assert_tetrahedron(padded.data, padded.size, "model.stl", "100 bytes after the last triangle");
    free(padded.data);
}

static void facet_colours_follow_the_convention_of_the_header(void **state) {
    (void)state;
    /* Seen from +z, the third facet is in front. */
    static const struct {
        const char *header;
        uint16_t others, third;
        uint32_t color;
        bool at_vertices;
    } cases[] = {{"", 0, 0, 0xCCCCCC, false},
                 {"", 0x801F, 0x801F, 0x0000FF, false},
                 {"", 0x801F, 0xFC00, 0xFF0000, true},
                 {"", 0x801F, 0x7C00, 0xCCCCCC, true},
                 {"", 7, 8, 0xCCCCCC, false},
                 {"", 0x8000, 0x8000, 0xCCCCCC, false},
                 {"", 0xCDCD, 0xCDCD, 0xCCCCCC, false},
                 {"STLB COLOR=\x33\x99\xCC\xFF", 0x8000, 0x8000, 0x3399CC, false},
                 {"COLOR=\x33\x99\xCC\xFF", 0, 0, 0x3399CC, false},
                 {"COLOR=\x33\x99\xCC\xFF", 0x8000, 0x001F, 0xFF0000, true},
                 {"COLOR=\x33\x99\xCC\xFF", 0x001F, 0x801F, 0x3399CC, true},
                 {"COLOR=\x33\x99\xCC\xFF", 0x001F, 0, 0x000000, true},
                 {"COLOR=", 0, 0, 0xCCCCCC, false}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        buffer file = binary_stl(cases[i].header, 4);
        for (size_t f = 0; f < 4; f++)
            memcpy(file.data + 132 + 50 * f, f == 2 ? &cases[i].third : &cases[i].others, 2);
        r3d_mesh *mesh = r3d_load_memory(file.data, file.size, NULL, NULL, NULL);
        assert_color(probe(&(r3d_object){.mesh = mesh}, 0.25, 0.25), cases[i].color);
        assert_int_equal((mesh->groups[0].attributes & R3D_HAS_COLOR) != 0, cases[i].at_vertices);
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

static void only_stl_has_z_up(void **state) {
    (void)state;
    buffer files[] = {binary_stl("", 4), text_stl("solid", "facet", "end", "\n"), {0}};
    put(&files[2], SQUARE);
    for (size_t i = 0; i < COUNT(files); i++) {
        r3d_mesh *mesh = r3d_load_memory(files[i].data, files[i].size, NULL, NULL, NULL);
        const r3d_vec3 up = mesh->info.up;
        assert_true(up.x == 0 && up.y == (i == 2) && up.z == (i < 2));
        r3d_mesh_destroy(mesh);
        free(files[i].data);
    }
}

static void a_name_may_run_into_its_keyword(void **state) {
    (void)state;
    buffer file = text_stl("solidleft arm", "facet normal 0 0 1", "end", "\n");
    put(&file, "left arm\n");
    r3d_mesh *mesh = load_text(file.data);
    assert_warning(mesh, NULL);
    assert_string_equal(mesh->info.parts[0], "left arm");
    r3d_mesh_destroy(mesh);
    free(file.data);
}

static void text_stl_loads_in_every_dialect(void **state) {
    (void)state;
    buffer files[] = {
        text_stl("solid", "facet normal 0 0 0", "end", "\n"),
        text_stl("\xEF\xBB\xBF\n SOLID my facet", "FACET NORMAL nan nan nan", "END", "\r\n"),
        text_stl("solid one line", "facet normal 0 0 1", "end", " "),
        text_stl("solid a\ncolor 1 0 0", "facet", "end ", "\r")};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_tetrahedron(files[i].data, files[i].size, "model.obj", NULL);
        free(files[i].data);
    }
}

static void each_solid_is_a_part(void **state) {
    (void)state;
#define FACET                                                                                      \
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1,5 "                    \
    "0\nendloop\nendfacet\n"
    r3d_mesh *mesh =
        load_text("solid left arm \n" FACET "endsolid left arm\nsolid none\nendsolid\nsolid\n" FACET
                  "endsolid\n");
    assert_int_equal(mesh->info.part_count, 2);
    assert_string_equal(mesh->info.parts[0], "left arm");
    assert_string_equal(mesh->info.parts[1], "default");
    assert_warning(mesh, "model:6: a comma");
    assert_near(mesh->info.area, 1.5, 0);
    r3d_mesh_destroy(mesh);
}

/* `whole` is the number of facets if the cut is between two, and else 0. */
static void assert_cut(const buffer *file, size_t size, uint32_t whole) {
    if (!whole) {
        assert_refused(file->data, size, R3D_ERROR_FORMAT, "cut short");
        return;
    }
    r3d_mesh *mesh = r3d_load_memory(file->data, size, NULL, NULL, NULL);
    assert_non_null(mesh);
    assert_int_equal(mesh->info.triangle_count, whole);
    assert_warning(mesh, "may be cut short");
    r3d_mesh_destroy(mesh);
}

static void an_stl_that_is_cut_loads_only_if_it_ends_on_a_whole_facet(void **state) {
    (void)state;
    buffer binary = binary_stl("solid x", 4);
    for (size_t size = 5; size < binary.size; size++)
        assert_cut(&binary, size, size > 84 && size % 50 == 34 ? (uint32_t)(size - 84) / 50 : 0);
    buffer text = text_stl("solid x", "facet normal 0 0 1", "end", "\n");
    const char *facet_end = NULL;
    for (uint32_t size = 5, whole = 0; size < text.size; size++) {
        const char *cut = text.data + size;
        if (size > 8 && memcmp(cut - 8, "endfacet", 8) == 0)
            whole++, facet_end = cut;
        assert_cut(&text, size, whole == 4 || (whole && cut <= facet_end + 1) ? whole : 0);
    }
    free(binary.data);
    free(text.data);
    assert_text_refused("solid x\nendsolid x\n", "empty");
    assert_text_refused("solid x\nfacet\nvertex 1 2\nendloop\n",
                        ":4: a vertex needs three numbers");
}

static void the_obj_loader_refuses_an_stl(void **state) {
    (void)state;
    buffer file = binary_stl("", 4);
    served files[] = {{"model.stl", file.data, file.size, 0}, {0}};
    r3d_error error;
    assert_null(r3d_load_obj("model.stl", &(r3d_load_options){.files = serve(files)}, &error));
    assert_contains(error.message, "binary STL");
    free(file.data);
}

static buffer max_text(int base, const char *line_end) {
    buffer out = {0};
    put(&out, "4 4 2%s", line_end);
    for (int i = 0; i < 4; i++)
        put(&out, "%.1f %.1f %.1f 0 3 4%s", CORNERS[i][0], CORNERS[i][1], CORNERS[i][2], line_end);
    put(&out, "0.25 0.5 0%s0.75 1 0", line_end);
    for (int f = 0; f < 4; f++)
        put(&out, "%s%d %d %d %d %d %d", line_end, FACES[f][0] + base, FACES[f][1] + base,
            FACES[f][2] + base, base, 1 + base, base);
    return out;
}

static void max_text_counts_from_zero_or_one(void **state) {
    (void)state;
    for (int base = 0; base < 2; base++) {
        buffer file = max_text(base, base ? "\r\n" : "\t");
        assert_tetrahedron(file.data, file.size, "mesh.txt", NULL);
        r3d_mesh *mesh = load_text(file.data);
        triangle *t = triangles_of(mesh, 4);
        assert_true(t[0].at[1].y == 1 && t[0].normals[1].z == -0.8f && t[1].normals[1].y == -0.6f &&
                    t[2].normals[1].z == 0.8f);
        assert_true(t[0].uvs[0][0] == 0.25f && t[0].uvs[1][0] == 0.75f && t[0].uvs[1][1] == 1);
        free(t);
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

#define FOUR_VERTICES "9 9 9 0 0 1\n0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n"

static void max_text_that_reaches_no_count_counts_from_zero(void **state) {
    (void)state;
    static const char *const texts[] = {
        "4 1 0\n" FOUR_VERTICES "1 2 3 0 0 0\n", "4 1 0\n" FOUR_VERTICES "2 3 4 0 0 0\n",
        "4 1 0\n" FOUR_VERTICES "1 2 3\n", "4\n1\n2\n" FOUR_VERTICES "0 0 0\n0 0 0\n1 2 3 1 1 1\n"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        r3d_mesh *mesh = load_text(texts[i]);
        assert_near(mesh->info.area, 0.5, 0);
        r3d_mesh_destroy(mesh);
    }
}

static void broken_max_text_is_an_error(void **state) {
    (void)state;
    assert_text_refused("4 1 0\n" FOUR_VERTICES "0 1 4 0 0 0\n", ":6: vertex 4 does not exist");
    assert_text_refused("4 1 0\n" FOUR_VERTICES "1 2 5 0 0 0\n", ":6: vertex 5 does not exist");
    assert_text_refused("4 1 0\n" FOUR_VERTICES "1 2.5 3 0 0 0\n", ":6: '2.5' in the faces");
    assert_text_refused("4 1 0\n" FOUR_VERTICES "1 2 3 0 0 0\n1 2 3 0 0 0\n",
                        ":7: '1' follows the last face");
    buffer file = max_text(0, "\n");
    for (size_t size = 1; size < file.size; size++)
        assert_refused(file.data, size, R3D_ERROR_FORMAT, "cut short");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_stl_loads_whatever_its_header_says),
        cmocka_unit_test(text_stl_loads_in_every_dialect),
        cmocka_unit_test(each_solid_is_a_part),
        cmocka_unit_test(an_stl_that_is_cut_loads_only_if_it_ends_on_a_whole_facet),
        cmocka_unit_test(the_obj_loader_refuses_an_stl),
        cmocka_unit_test(max_text_counts_from_zero_or_one),
        cmocka_unit_test(max_text_that_reaches_no_count_counts_from_zero),
        cmocka_unit_test(broken_max_text_is_an_error),
        cmocka_unit_test(a_wrong_count_gives_way_to_the_facets_that_are_there),
        cmocka_unit_test(facet_colours_follow_the_convention_of_the_header),
        cmocka_unit_test(only_stl_has_z_up),
        cmocka_unit_test(a_name_may_run_into_its_keyword),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
