#include "meshes.h"

#define TEXT "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define CORNERS "property list uchar int vertex_indices\n"
#define SQUARE_OF(faces)                                                                           \
    TEXT "element vertex 4\n" XYZ faces "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static const char *const FORMATS[] = {"ascii", "binary_little_endian", "binary_big_endian"};

typedef struct scalar_type {
    const char *name;
    int size;
    char kind; /* signed, unsigned or floating */
} scalar_type;

static const scalar_type BYTE = {"uchar", 1, 'u'}, INT = {"int", 4, 's'}, FLOAT = {"float", 4, 'f'};

static void put_value(buffer *out, size_t format, scalar_type type, double value) {
    const float narrow = (float)value;
    uint32_t narrow_bits;
    uint64_t bits = (uint64_t)(int64_t)value;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    if (type.kind == 'f' && type.size == 4)
        bits = narrow_bits;
    else if (type.kind == 'f')
        memcpy(&bits, &value, sizeof bits);
    if (!format)
        put(out, "%.17g ", type.kind == 'f' && type.size == 4 ? narrow : value);
    for (int i = 0; format && i < type.size; i++)
        put_bytes(out, &(uint8_t){(uint8_t)(bits >> 8 * (format == 1 ? i : type.size - 1 - i))}, 1);
}

static void end_record(buffer *out, size_t format) { put(out, "%s", format ? "" : "\n"); }

static r3d_mesh *load_buffer(buffer file, uint32_t threads) {
    r3d_error error = {0};
    r3d_mesh *mesh = r3d_load_memory(file.data, file.size, NULL,
                                     &(r3d_load_options){.threads.count = threads}, &error);
    assert_string_equal(error.message, "");
    return mesh;
}

static void every_type_is_read_in_every_encoding(void **state) {
    static const scalar_type types[] = {
        {"char", 1, 's'},   {"int8", 1, 's'},   {"uchar", 1, 'u'},  {"uint8", 1, 'u'},
        {"short", 2, 's'},  {"int16", 2, 's'},  {"ushort", 2, 'u'}, {"uint16", 2, 'u'},
        {"int", 4, 's'},    {"int32", 4, 's'},  {"uint", 4, 'u'},   {"uint32", 4, 'u'},
        {"int64", 8, 's'},  {"uint64", 8, 'u'}, {"float", 4, 'f'},  {"float32", 4, 'f'},
        {"double", 8, 'f'}, {"float64", 8, 'f'}};
    for (size_t i = 0; i < 3 * COUNT(types); i++) {
        const scalar_type type = types[i / 3];
        const char *name = type.name;
        const double far = type.kind == 'f'   ? -2.5
                           : type.kind == 's' ? -100
                                              : ldexp(3, 8 * (type.size < 6 ? type.size : 6) - 2);
        buffer file = {0};
        put(&file,
            "ply\nformat %s 1.0\nelement vertex 3\nproperty %s x\nproperty %s other\nproperty %s "
            "y\n"
            "property %s z\nelement face 1\nproperty list %s %s vertex_indices\nend_header\n",
            FORMATS[i % 3], name, name, name, name, name, name);
        const double values[] = {far, 9, 0, 1, 0, 9, 7, 1, 0, 9, 0, 5, 3, 0, 1, 2};
        for (size_t k = 0; k < COUNT(values); k++) {
            put_value(&file, i % 3, type, values[k]);
            end_record(&file, k % 4 == 3 ? i % 3 : 1);
        }
        r3d_mesh *mesh = load_buffer(file, 1);
        const r3d_box box = mesh->info.bounds;
        assert_warning(mesh, NULL);
        assert_int_equal(mesh->info.triangle_count, 1);
        assert_near(far < 0 ? box.low.x : box.high.x, far, 0);
        assert_true(box.high.y == 7 && box.low.z == 1 && box.high.z == 5);
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

/* A grid in which every `quad_step`th square is a quad, and the others are two triangles. */
static buffer make_grid(size_t format, int side, int quad_step) {
    buffer body = {0}, file = {0};
    int faces = 0;
    for (int i = 0; i < side * side; i++) {
        const int row = i / side;
        const double at[] = {i % side, row, i % 7 / 8.0};
        for (int k = 0; k < 3; k++)
            put_value(&body, format, FLOAT, at[k]);
        end_record(&body, format);
    }
    for (int i = 0; i < side * (side - 1); i++) {
        const int polygons[3][5] = {{3, i, i + 1, i + side + 1},
                                    {3, i, i + side + 1, i + side},
                                    {4, i, i + 1, i + side + 1, i + side}};
        const bool is_quad = i % quad_step == quad_step - 1;
        for (int p = is_quad ? 2 : 0; i % side < side - 1 && p < (is_quad ? 3 : 2); p++, faces++) {
            for (int k = 0; k <= polygons[p][0]; k++)
                put_value(&body, format, k ? INT : BYTE, polygons[p][k]);
            put_value(&body, format, BYTE, 3);
            end_record(&body, format);
        }
    }
    put(&file,
        "ply\nformat %s 1.0\nelement vertex %d\n" XYZ "element face %d\n" CORNERS
        "property uchar flags\nend_header\n",
        FORMATS[format], side * side, faces);
    put_bytes(&file, body.data, body.size);
    free(body.data);
    return file;
}

static void a_file_of_many_blocks_is_one_mesh_in_any_encoding_on_any_threads(void **state) {
    enum { SIDE = 110 };
    for (int quad_step = 3; quad_step < 1e5; quad_step *= 9001) {
        uint64_t hashes[3];
        for (size_t format = 0; format < 3; format++) {
            buffer file = make_grid(format, SIDE, quad_step);
            r3d_mesh *mesh = load_buffer(file, 3 - (uint32_t)format);
            assert_warning(mesh, NULL);
            assert_int_equal(mesh->info.triangle_count, 2 * (SIDE - 1) * (SIDE - 1));
            hashes[format] = mesh_hash(mesh);
            r3d_mesh_destroy(mesh);
            free(file.data);
        }
        assert_true(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
    }
}

static void a_file_that_is_cut_anywhere_says_so(void **state) {
    for (size_t format = 0; format < 3; format++) {
        buffer file = make_grid(format, 3, 2);
        /* A text's last line still has all that is needed without its last number. */
        for (size_t size = 4; size < file.size - (format ? 0 : 4); size++)
            assert_refused(file.data, size, R3D_ERROR_FORMAT, "cut short");
        free(file.data);
    }
}

static void polygons_lines_and_points_are_told_by_their_corners(void **state) {
    r3d_mesh *mesh = load_text(TEXT "element vertex 6\n" XYZ "element face 4\n" CORNERS
                                    "element edge 2\nproperty int vertex1\nproperty int vertex2\n"
                                    "end_header\n0 0 0\n2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n"
                                    "6 2 3 4 5 0 1\n2 0 3\n1 4\n0\n0 1\n1 2\n");
    assert_int_equal(mesh->info.triangle_count, 4);
    assert_near(mesh->info.area, 3, 1e-9);
    assert_int_equal(mesh->info.line_count, 3);
    assert_int_equal(mesh->info.point_count, 1);
    r3d_mesh_destroy(mesh);
}

static void elements_come_in_any_order_and_unknown_ones_are_skipped(void **state) {
    for (size_t format = 0; format < 3; format++) {
        buffer file = {0};
        put(&file,
            "ply\nformat %s 1.0\nMade by hand\nobj_info x\nelement camera 1\nproperty list uchar "
            "uchar x\nproperty uchar y\nelement face 1\nproperty list uchar uchar tags\n"
            "property list uchar uchar vertex_index\nelement nothing 99999999999\nelement vertex "
            "3\n"
            "property uchar y\nproperty uchar x\nend_header\n",
            FORMATS[format]);
        static const int records[5][7] = {
            {4, 2, 10, 10, 5}, {6, 1, 9, 3, 0, 1, 2}, {2, 0, 0}, {2, 0, 4}, {2, 3, 0}};
        for (size_t i = 0; i < COUNT(records); i++) {
            for (int k = 1; k <= records[i][0]; k++)
                put_value(&file, format, BYTE, records[i][k]);
            end_record(&file, format);
        }
        r3d_mesh *mesh = load_buffer(file, 1);
        assert_warning(mesh, NULL);
        assert_near(mesh->info.area, 6, 0);
        assert_true(mesh->info.bounds.high.x == 4 && mesh->info.bounds.high.z == 0);
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

static void binary_data_may_start_with_the_bytes_of_a_line_break(void **state) {
    static const char *const breaks[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT(breaks); i++) {
        const char *b = breaks[i];
        buffer file = {0};
        put(&file,
            "ply%sformat binary_big_endian 1.0%selement vertex 1%sproperty uchar x%sproperty "
            "uchar y%send_header%s\n\r",
            b, b, b, b, b, b);
        r3d_mesh *mesh = load_buffer(file, 1);
        assert_true(mesh->info.bounds.low.x == '\n' && mesh->info.bounds.low.y == '\r');
        r3d_mesh_destroy(mesh);
        free(file.data);
    }
}

static void text_may_have_empty_lines_spare_numbers_and_a_byte_order_mark(void **state) {
    r3d_mesh *mesh =
        load_text("\xEF\xBB\xBFPLY\r\nformat ascii 1.0  \r\nelement vertex 3\r\n" XYZ
                  "property float quality\nelement face 1\n" CORNERS "end_header\r\n"
                  "\r\n  0\t0 0\r\n \r\n2e0 0 0 1 7 7\r\n# note\n0 +2. 0 1\r\n3 0 1 2");
    assert_warning(mesh, NULL);
    assert_near(mesh->info.area, 2, 0);
    r3d_mesh_destroy(mesh);
}

static void colours_are_scaled_by_their_type_and_size(void **state) {
    static const char *const rows[][2] = {{"uchar", "255 128 0"},      {"float", "1 0.502 0"},
                                          {"float", "255 128 0"},      {"int", "255 128 0"},
                                          {"ushort", "65535 32896 0"}, {"ushort", "255 128 0"},
                                          {"double", "1.5 0.502 -1"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *type = rows[i][0], *color = rows[i][1];
        buffer file = {0};
        put(&file,
            TEXT "element vertex 4\n" XYZ "property %s r\nproperty %s g\nproperty %s b\n"
                 "element face 1\n" CORNERS
                 "end_header\n0 0 0 %s\n1 0 0 %s\n1 1 0 %s\n0 1 0 %s\n4 0 1 2 3\n",
            type, type, type, color, color, color, color);
        assert_halves(load_buffer(file, 1), 0xFF8000, 0xFF8000);
        free(file.data);
    }
}

static void faces_that_share_vertices_keep_their_own_colours(void **state) {
    assert_halves(
        load_text(SQUARE_OF("element face 2\n" CORNERS RGB) "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"),
        0xFF0000, 0x0000FF);
}

#define BOTH_COLORED(vertices, faces)                                                              \
    TEXT "element vertex 4\n" XYZ RGB "element face 2\n" CORNERS RGB "end_header\n" vertices faces

static void of_vertex_and_face_colours_those_that_vary_show(void **state) {
    assert_halves(load_text(BOTH_COLORED("0 0 0 9 9 9\n1 0 0 9 9 9\n1 1 0 9 9 9\n0 1 0 9 9 9\n",
                                         "3 0 1 2 255 0 0\n3 0 2 3 0 255 0\n")),
                  0xFF0000, 0x00FF00);
    assert_halves(load_text(BOTH_COLORED("0 0 0 0 0 0\n1 0 0 200 0 0\n1 1 0 200 0 0\n0 1 0 0 0 0\n",
                                         "3 0 1 2 9 9 9\n3 0 2 3 9 9 9\n")),
                  0x960000, 0x320000);
}

static void edges_have_their_own_colours_beside_plain_faces(void **state) {
    r3d_mesh *mesh =
        load_text(SQUARE_OF("element face 1\n" CORNERS "element edge 2\nproperty int vertex1\n"
                            "property int vertex2\n" RGB) "3 0 1 2\n0 3 255 0 0\n3 2 0 255 0\n");
    assert_color(color_at(mesh, 0, 0.5), 0xFF0000);
    assert_color(color_at(mesh, 0.5, 1), 0x00FF00);
    assert_halves(mesh, 0xCCCCCC, 0);
}

static void given_normals_are_kept(void **state) {
    r3d_mesh *mesh =
        load_text(TEXT "element vertex 3\n" XYZ "property float nx\nproperty float ny\nproperty "
                       "float nz\nelement face 1\n" CORNERS "end_header\n0 0 0 3 0 4\n1 0 0 3 0 4\n"
                       "0 1 0 3 0 4\n3 0 1 2\n");
    triangle *t = triangles_of(mesh, 1);
    assert_near(t->normals[1].x, 0.6, 1e-6);
    free(t);
    r3d_mesh_destroy(mesh);
}

static r3d_mesh *load_with_images(const char *model) {
    buffer halves = make_tga(1, 4, (uint32_t[]){0xFF0000FF, 0xFF0000FF, 0xFF0000, 0xFF0000});
    buffer green = make_tga(1, 1, (uint32_t[]){0xFF00FF00});
    served files[] = {{"model.ply", model, 0, 0},
                      {"two halves.tga", halves.data, halves.size, 0},
                      {"green.tga", green.data, green.size, 0},
                      {0}};
    r3d_mesh *mesh = load_served(files);
    free(halves.data);
    free(green.data);
    return mesh;
}

#define MAPPED(image)                                                                              \
    TEXT "comment TextureFile " image "\nelement vertex 4\n" XYZ RGB                               \
         "property float s\nproperty float t\n"                                                    \
         "element face 1\n" CORNERS                                                                \
         "end_header\n0 0 0 9 99 9 0 0\n1 0 0 9 99 9 1 0\n1 1 0 9 99 9 1 1\n"                      \
         "0 1 0 9 99 9 0 1\n4 0 1 2 3\n"

static void a_texture_replaces_vertex_colours_which_stand_in_if_it_is_missing(void **state) {
    assert_halves(load_with_images(MAPPED(" two halves.tga ")), 0xFF0000, 0x0000FF);
    r3d_mesh *mesh = load_with_images(MAPPED("gone.png"));
    assert_warning(mesh, "'gone.png' was not found");
    assert_color(color_at(mesh, 0.5, 0.5), 0x096309);
    r3d_mesh_destroy(mesh);
}

static void faces_choose_their_texture_and_bring_their_coordinates(void **state) {
    r3d_mesh *mesh = load_with_images(
        TEXT
        "comment TextureFile green.tga\ncomment TextureFile two halves.tga\nelement vertex 4\n" XYZ
        "element face 2\n" CORNERS "property list uchar float texcoord\nproperty int texnumber\n"
        "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 6 0 1 1 1 1 0 1\n3 0 2 3 6 0 0 1 1 0 1 "
        "0\n");
    assert_int_equal(mesh->info.material_count, 2);
    assert_halves(mesh, 0x0000FF, 0x00FF00);
}

static void a_texture_outside_the_folder_is_not_read(void **state) {
    served files[] = {
        {"models/model.ply", MAPPED("../secret.tga"), 0, 0}, {"secret.tga", "x", 0, 0}, {0}};
    r3d_mesh *mesh = load_served(files);
    assert_int_equal(files[1].opened, 0);
    assert_warning(mesh, "secret.tga");
    r3d_mesh_destroy(mesh);
}

static void listing_the_files_reads_only_the_header(void **state) {
    const r3d_load_options options = {.scope = R3D_LOAD_FILES};
    r3d_mesh *mesh = load_with(TWINS "ply-texture/quirk/model.ply", &options);
    assert_int_equal(mesh->info.file_count, 2);
    assert_contains(mesh->info.files[1], "tex.png");
    assert_int_equal(mesh->info.triangle_count, 0);
    r3d_mesh_destroy(mesh);
}

static void defects_with_one_reading_are_warnings(void **state) {
    static const char *const rows[][2] = {
        {SQUARE_OF("") "5 5 5\n", "more than its header counts"},
        {SQUARE_OF("elment face 0\n"), ":7: a line is left out"},
        {TEXT "element vertex 2\n" XYZ "end_header\n0 0 0\nnan 0 0\n", "not a finite number"},
        {TEXT "element vertex 1\n" XYZ "end_header\n0,5 0 0\n", "decimal mark"},
        {SQUARE_OF("element tristrips 1\n" CORNERS) "4 0 1 3 2\n", "'tristrips'"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        r3d_mesh *mesh = load_text(rows[i][0]);
        assert_warning(mesh, rows[i][1]);
        r3d_mesh_destroy(mesh);
    }
}

static void other_defects_are_refused_by_their_cause(void **state) {
    assert_text_refused(SQUARE_OF("element face 1\n" CORNERS) "3 0 1 4\n",
                        ":14: face 0 names vertex 4, but the file has 4");
    assert_text_refused(SQUARE_OF("element face 1\n" CORNERS) "3 0 1 -1\n", "names vertex -1");
    assert_text_refused(SQUARE_OF("element face 2\n" CORNERS) "3 0 1\n3 0 1 2\n", "fewer numbers");
    assert_text_refused(SQUARE_OF("element face 1\n" CORNERS) "2000000000 0 1\n", "are not there");
    assert_text_refused(TEXT "element vertex 1\nproperty real x\n", ":4: PLY has no type 'real'");
    assert_text_refused(TEXT "element vertex -1\n", "needs a count");
    assert_text_refused(TEXT XYZ, "no element");
    assert_text_refused("ply\nformat binary 1.0\n", "no format 'binary'");
    assert_text_refused("ply\nend_header\n", "no 'format'");
    assert_text_refused(TEXT "element vertex 0\n" XYZ "end_header\n", "no vertices");
    const char packed[] = TEXT "element vertex 1\nproperty uint packed_position\nend_header\n1\n";
    assert_refused(packed, strlen(packed), R3D_ERROR_UNSUPPORTED, "compressed Gaussian splat");
    buffer file = make_grid(1, 2, 9);
    file.data[file.size - 5] = 4;
    assert_refused(file.data, file.size, R3D_ERROR_FORMAT, "face 1 names vertex 4");
    free(file.data);
}

static void r3d_load_ply_reads_nothing_else(void **state) {
    r3d_error error;
    r3d_mesh *mesh = r3d_load_ply(TWINS "ply-splat/quirk/model.ply", NULL, &error);
    assert_int_equal(mesh->info.point_count, 48);
    r3d_mesh_destroy(mesh);
    assert_null(r3d_load_ply(TWINS "ply-splat/clean/model.obj", NULL, &error));
    assert_contains(error.message, "no PLY model");
    assert_null(r3d_load_obj(TWINS "ply-face-colour/quirk/model.ply", NULL, &error));
    assert_contains(error.message, "is a PLY model");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read_in_every_encoding),
        cmocka_unit_test(a_file_of_many_blocks_is_one_mesh_in_any_encoding_on_any_threads),
        cmocka_unit_test(a_file_that_is_cut_anywhere_says_so),
        cmocka_unit_test(polygons_lines_and_points_are_told_by_their_corners),
        cmocka_unit_test(elements_come_in_any_order_and_unknown_ones_are_skipped),
        cmocka_unit_test(binary_data_may_start_with_the_bytes_of_a_line_break),
        cmocka_unit_test(text_may_have_empty_lines_spare_numbers_and_a_byte_order_mark),
        cmocka_unit_test(colours_are_scaled_by_their_type_and_size),
        cmocka_unit_test(faces_that_share_vertices_keep_their_own_colours),
        cmocka_unit_test(of_vertex_and_face_colours_those_that_vary_show),
        cmocka_unit_test(edges_have_their_own_colours_beside_plain_faces),
        cmocka_unit_test(given_normals_are_kept),
        cmocka_unit_test(a_texture_replaces_vertex_colours_which_stand_in_if_it_is_missing),
        cmocka_unit_test(faces_choose_their_texture_and_bring_their_coordinates),
        cmocka_unit_test(a_texture_outside_the_folder_is_not_read),
        cmocka_unit_test(listing_the_files_reads_only_the_header),
        cmocka_unit_test(defects_with_one_reading_are_warnings),
        cmocka_unit_test(other_defects_are_refused_by_their_cause),
        cmocka_unit_test(r3d_load_ply_reads_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
