/* OBJ as text: lines, numbers, indices, names, and files that span many blocks. */
#include "meshes.h"

#include "load/text_block.h"

static r3d_mesh *load_on(const buffer *file, uint32_t threads) {
    served files[] = {{"model.obj", file->data, file->size, 0}, {0}};
    return load_with("model.obj",
                     &(r3d_load_options){.threads.count = threads, .files = serve(files)});
}

typedef struct spelling {
    const char *blank, *line_end;
    bool relative, faces_first;
} spelling;

static void put_grid_vertices(buffer *out, spelling s, int side) {
    uint64_t seed = 1;
    for (int i = 0; i < side * side; i++) {
        put(out, "v%s%d %d %.4f%s", s.blank, i % side, i / side, random_in(&seed, -0.3, 0.3),
            s.line_end);
        put(out, "vt %.3f%s%.3f%s", random_in(&seed, 0, 1), s.blank, random_in(&seed, 0, 1),
            s.line_end);
    }
}

/* A bumpy grid of quads in several parts, whose uv indices stop matching part of the way down. */
static buffer grid(spelling s, int side) {
    buffer out = {0};
    if (!s.faces_first)
        put_grid_vertices(&out, s, side);
    const int base = s.relative ? -side * side : 1;
    for (int i = 0; i < side * (side - 1); i++) {
        const int corners[4] = {i, i + 1, i + side + 1, i + side};
        if (i % side == side - 1) {
            if (i / side % 50 == 49)
                put(&out, "g strip %d%ss %d%s", i / side % 100, s.line_end, i % 3, s.line_end);
            continue;
        }
        put(&out, "f");
        for (int k = 0; k < 4; k++)
            put(&out, "%s%d/%d", k == 2 ? s.blank : " ", corners[k] + base,
                (i < side * side * 3 / 4 ? corners[k] : k) + base);
        put(&out, "%s", s.line_end);
    }
    if (s.faces_first)
        put_grid_vertices(&out, s, side);
    return out;
}

static void spelling_and_threads_do_not_change_the_mesh(void **state) {
    (void)state;
    enum { SIDE = 120 };
    const spelling spellings[] = {{" ", "\n", false, false},
                                  {" ", "\r\n", true, false},
                                  {"\t ", "\r", false, true},
                                  {" \\\n", " # note\\\n", false, false},
                                  {" \\ \r\n", "\r\r\n\n", true, false}};
    uint64_t expected = 0;
    for (size_t i = 0; i < COUNT(spellings); i++) {
        buffer file = grid(spellings[i], SIDE);
        assert_true(file.size > 6 * (size_t)R3D_TEXT_BLOCK_SIZE);
        for (uint32_t threads = 1; threads <= (i ? 1 : 7); threads += 2) {
            r3d_mesh *mesh = load_on(&file, threads + (uint32_t)i % 3);
            assert_warning(mesh, NULL);
            assert_int_equal(mesh->info.triangle_count, 2 * (SIDE - 1) * (SIDE - 1));
            expected = expected ? expected : mesh_hash(mesh);
            assert_int_equal(mesh_hash(mesh), expected);
            r3d_mesh_destroy(mesh);
        }
        free(file.data);
    }
}

static void a_block_may_end_at_any_byte(void **state) {
    (void)state;
    static const char tail[] = "v 0 0 0\r\nv 2 \\ \r\n0 0\rv 0 2 0\n\nf 1 2 \\\n3\r\noops\n";
    static char padding[R3D_TEXT_BLOCK_SIZE];
    memset(padding, '#', sizeof padding);
    for (size_t shift = 0; shift < sizeof tail + 2; shift++) {
        buffer file = {0};
        put_bytes(&file, padding, sizeof padding - shift);
        put(&file, "\n%s", tail);
        r3d_mesh *mesh = load_on(&file, 1);
        assert_near(mesh->info.area, 2, 0);
        assert_warning(mesh, "model.obj:9: a line is left out, since OBJ has no keyword 'oops'");
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

static void a_repeated_defect_is_one_warning_with_its_first_line(void **state) {
    (void)state;
    buffer file = {0};
    put(&file, "v 0 0 0\nv 1 0 0\nv 0 1 0\n");
    for (int line = 4; line < 60000; line++)
        put(&file, "f 1/1 2/1 3/%d\n", line < 30000 ? 2 : line);
    put(&file, "vt 0 0\nvt 1 1\n");
    r3d_mesh *mesh = load_on(&file, 3);
    assert_warning(mesh, "model.obj:30000: an element names a texture coordinate");
    assert_true(mesh->group_count == 2 && mesh->groups[0].attributes & R3D_HAS_UV &&
                !(mesh->groups[1].attributes & R3D_HAS_UV));
    assert_int_equal(mesh->groups[0].primitive_count, 30000 - 4);
    r3d_mesh_destroy(mesh);
    put(&file, "f 1 2 4\nf 1 2 5\n");
    assert_refused(file.data, file.size, R3D_ERROR_FORMAT, ":60002: vertex 4 does not exist");
    free(file.data);
}

static void numbers_match_the_c_library(void **state) {
    (void)state;
    static const char *const formats[] = {"%.6f", "%.17g", "%+.3e", "%.25f", "%.0f.", "%.10E"};
    uint64_t seed = 5;
    for (size_t i = 0; i < 300; i++) {
        char number[128], text[256];
        (void)snprintf(number, sizeof number, formats[i % COUNT(formats)],
                       random_in(&seed, -1, 1) * pow(10, random_in(&seed, -20, 30)));
        (void)snprintf(text, sizeof text, "v %s 0 0\n", number);
        r3d_mesh *mesh = load_text(text);
        const double expected = strtod(number, NULL);
        assert_near(mesh->info.bounds.low.x, expected, fabs(expected) * 1e-15);
        r3d_mesh_destroy(mesh);
    }
}

static void every_spelling_of_no_number_drops_only_its_triangles(void **state) {
    (void)state;
    static const char *const words[] = {"NaN",     "-nan(ind)", "inf",  "1.#QNAN0",
                                        "-1.#IND", "1e999",     "1e38", "x"};
    for (size_t i = 0; i < COUNT(words); i++) {
        buffer text = {0};
        put(&text, SQUARE "v 0 %s 0\nf 5 1 2 3 4\nf 5 1 2 3\nl 1 5\n", words[i]);
        r3d_mesh *mesh = load_text(text.data);
        assert_warning(mesh, "model:9: a position is not a finite number");
        assert_near(mesh->info.area, 1.5, 0);
        assert_int_equal(mesh->info.line_count, 0);
        r3d_mesh_destroy(mesh);
        free(text.data);
    }
    assert_text_refused("v nan 0 0\n", "nothing is left to draw");
}

static void a_file_cut_within_a_line_is_an_error(void **state) {
    (void)state;
    static const char *const tails[] = {"v",   "v 1 2", "v 1 2 -",     "vt 0.5",       "vn 0 1",
                                        "f",   "f 1 2", "f 1/1 2/2 3", "f 1/1 2/2 3/", "f -1 -2 -",
                                        "l 1", "usem"};
    for (size_t i = 0; i < COUNT(tails); i++) {
        buffer text = {0};
        put(&text, SQUARE "f 1 2 3\n%s", tails[i]);
        assert_text_refused(text.data, "model:10: the file is cut short");
        free(text.data);
    }
}

static void a_stray_nul_is_ignored_but_a_tail_of_them_is_not(void **state) {
    (void)state;
    static const char text[] = "g lid\0\n" SQUARE "f 1 2 3\0\n\x1A", zeros[4096];
    buffer file = {0};
    put_bytes(&file, text, sizeof text);
    r3d_mesh *mesh = load_on(&file, 1);
    assert_warning(mesh, NULL);
    assert_string_equal(mesh->info.parts[0], "lid");
    r3d_mesh_destroy(mesh);
    file.size = 0;
    put(&file, SQUARE "#%1000s\nv 1 2 3", "");
    put_bytes(&file, zeros, sizeof zeros);
    assert_refused(file.data, file.size, R3D_ERROR_FORMAT, "cut short");
    free(file.data);
}

static void bad_indices_are_errors(void **state) {
    (void)state;
    assert_text_refused(SQUARE "f -5 1 2\n", ":9: a negative index reaches back");
    assert_text_refused(SQUARE "f 1 2 4294967297\n", ":9: vertex 1000000001 or beyond");
    assert_text_refused(SQUARE "f 1 2 three\n", ":9: there is no index in 'three'");
    assert_text_refused(SQUARE "\np 9\nl 1 7\n", ":10: vertex 9 does not exist");
}

static void files_that_are_no_model_are_named(void **state) {
    (void)state;
    assert_text_refused("# nothing\n\n", "empty");
    assert_text_refused("Dear reader,\nhello.\n", "no OBJ model");
    assert_text_refused("\n  <HTML><body>", "HTML");
    assert_text_refused("ply\nformat ascii 1.0\n", "PLY");
#ifdef R3D_HAVE_3MF
    assert_text_refused("PK\3\4...", "ZIP");
#else
    assert_refused("PK\3\4...", 7, R3D_ERROR_UNSUPPORTED, "ZIP");
#endif
    assert_refused("v\0 \0001\0 \0002\0 \0003\0\n\0", 16, R3D_ERROR_FORMAT,
                   "UTF-16 with no byte order mark");
    assert_refused("\xFF\xFEv\0\0\xD8 \0", 8, R3D_ERROR_FILE, "cannot be converted from UTF-16");
    const char curve[] = SQUARE "cstype bezier\ncurv 0 1 1 2 3 4\n";
    assert_refused(curve, sizeof curve - 1, R3D_ERROR_UNSUPPORTED,
                   ":9: the file has only free-form");
}

static void big_endian_utf16_keeps_its_names(void **state) {
    (void)state;
    require_utf16();
    buffer file = {0};
    put(&file, "\xFE\xFF");
    for (const char *c = "g \xE9t\xE9\n" SQUARE "f 1 2 3\n"; *c; c++)
        put_bytes(&file, (char[]){0, *c}, 2);
    r3d_mesh *mesh = load_on(&file, 1);
    assert_string_equal(mesh->info.parts[0], "\xC3\xA9t\xC3\xA9");
    r3d_mesh_destroy(mesh);
    free(file.data);
}

static void objects_and_groups_are_parts_in_order_of_use(void **state) {
    (void)state;
    r3d_mesh *mesh =
        load_text(SQUARE "f 1 2 3\no unused\no left shoe\nf 1 2 3\ng sole\nf 1 2 3\ng\nf 1 2 3\n"
                         "g a\x1B[2J\xFF\np 1\ng sole\nf 1 2 3\n");
    static const char *const names[] = {"default", "left shoe", "sole", "a?[2J?"};
    assert_int_equal(mesh->info.part_count, COUNT(names));
    for (uint32_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(r3d_mesh_find_part(mesh, names[i]), i);
        assert_int_equal(mesh->instances[i].part, i);
        assert_int_equal(mesh->groups[i].primitive_count, i == 1 || i == 2 ? 2 : 1);
    }
    assert_int_equal(r3d_mesh_find_part(mesh, "unused"), R3D_NONE);
    assert_int_equal(r3d_mesh_find_part(mesh, NULL), R3D_NONE);
    r3d_mesh_destroy(mesh);
}

static void corners_keep_their_own_uvs_normals_and_colors(void **state) {
    (void)state;
    r3d_mesh *mesh =
        load_text("v 0 0 0 1\nv 1 0 0 255 0 51\nv 0 1 0 0 255 0 128\nvt 0.5\nvt 0.25 0.75 0\n"
                  "vn 0 3 4\nvn 1 0 0\nf 1/2/2 2/1/1 3/2/1\n");
    triangle *t = triangles_of(mesh, 1);
    assert_warning(mesh, NULL);
    assert_true(t->uvs[0][1] == 0.75f && t->uvs[1][0] == 0.5f && t->uvs[1][1] == 0);
    assert_true(t->normals[0].x == 1 && t->normals[1].z == 0.8f);
    assert_true(t->colors[0].z == 1 && t->colors[1].z == 0.2f && t->colors[2].x == 0);
    free(t);
    r3d_mesh_destroy(mesh);
}

static void map_coordinates_keep_their_millimetres(void **state) {
    (void)state;
    r3d_mesh *mesh =
        load_text("v 0 0 0\nv 612345.671 5432109.872 250\nv 612346.673 5432109.872 250\n"
                  "v 612345.671 5432110.874 250\nf 2 3 4\n");
    triangle *t = triangles_of(mesh, 1);
    assert_near(t->at[1].x, 612346.673, 1e-6);
    assert_near(t->at[2].y, 5432110.874, 1e-6);
    free(t);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spelling_and_threads_do_not_change_the_mesh),
        cmocka_unit_test(a_block_may_end_at_any_byte),
        cmocka_unit_test(a_repeated_defect_is_one_warning_with_its_first_line),
        cmocka_unit_test(numbers_match_the_c_library),
        cmocka_unit_test(every_spelling_of_no_number_drops_only_its_triangles),
        cmocka_unit_test(a_file_cut_within_a_line_is_an_error),
        cmocka_unit_test(a_stray_nul_is_ignored_but_a_tail_of_them_is_not),
        cmocka_unit_test(bad_indices_are_errors),
        cmocka_unit_test(files_that_are_no_model_are_named),
        cmocka_unit_test(big_endian_utf16_keeps_its_names),
        cmocka_unit_test(objects_and_groups_are_parts_in_order_of_use),
        cmocka_unit_test(corners_keep_their_own_uvs_normals_and_colors),
        cmocka_unit_test(map_coordinates_keep_their_millimetres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
