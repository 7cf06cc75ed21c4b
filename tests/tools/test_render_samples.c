/* The public files of ../shared/formats, against what peers make of them. */
#include "command.h"

enum { FILE_NAME, CHECK, TRIANGLES, LOW, HIGH, FLAGS, COLUMNS };

static r3d_vec3 point_at(const char *text) {
    double v[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        v[i] = strtod(text, &end);
        assert_true(end > text);
        text = end + 1;
    }
    return (r3d_vec3){v[0], v[1], v[2]};
}

static const char *printed_after(const char *key) {
    assert_contains(text_of("stdout"), key);
    return strstr(text_of("stdout"), key) + strlen(key);
}

static void check_facts(const char *path, char *const *row) {
    assert_int_equal(render("\"%s\" --info", path), 0);
    assert_int_equal(strtol(printed_after("\"triangles\": "), NULL, 10),
                     strtol(row[TRIANGLES], NULL, 10));
    const r3d_vec3 low = point_at(row[LOW]), high = point_at(row[HIGH]);
    const double allowed = 1e-4 * r3d_vec3_length(r3d_vec3_sub(high, low));
    assert_near(r3d_vec3_length(r3d_vec3_sub(point_at(printed_after("\"min\": [")), low)), 0,
                allowed);
    assert_near(r3d_vec3_length(r3d_vec3_sub(point_at(printed_after("\"max\": [")), high)), 0,
                allowed);
}

static void check_picture(char *const *row, double mean, double far_off) {
    const char *name = strrchr(row[FILE_NAME], '/') + 1;
    char path[256];
    (void)snprintf(path, sizeof path, "formats/reference/%.*s.png", (int)strcspn(name, "."), name);
    const picture ours = read_png("a.png"), theirs = read_png(shared_file(path));
    assert_true(ours.width == theirs.width && ours.height == theirs.height);
    const block_difference found =
        compare_blocks(ours.rgba, theirs.rgba, ours.width, ours.height, 0x405060);
    assert_near(found.mean, 0, mean);
    assert_near(found.far_off, 0, far_off);
    free(ours.rgba);
    free(theirs.rgba);
}

static void check_row(char *const *row) {
    char name[256], path[1024];
    (void)snprintf(name, sizeof name, "formats/%s", row[FILE_NAME]);
    (void)snprintf(path, sizeof path, "%s", shared_file(name));
    print_message("%s\n", name);
    const int status =
        render("\"%s\" -o a.png %s", path, strcmp(row[FLAGS], "-") != 0 ? row[FLAGS] : "");
    const bool refuses = strcmp(row[CHECK], "refuse") == 0;
    assert_int_equal(status, refuses);
    if (refuses || strcmp(row[CHECK], "warn") == 0)
        assert_contains(text_of("stderr"), refuses ? "KHR_draco" : "KTX2 image");
    else if (strncmp(row[FILE_NAME], "ply/fuze", 8) == 0 ||
             strcmp(row[FILE_NAME], "ply/bunny.ply") == 0)
        assert_contains(text_of("stderr"),
                        row[FILE_NAME][4] == 'f' ? "was not found" : "tristrips");
    else
        assert_string_equal(text_of("stderr"), "");
    if (!refuses)
        check_facts(path, row);
    if (strcmp(row[CHECK], "picture") == 0)
        check_picture(row, 4, 0.02);
    if (strcmp(row[CHECK], "look") == 0)
        check_picture(row, 12, 0.1);
}

/* The row of fuze_ascii.ply has 3 triangles, from a peer that loses its place at the spare numbers
 * on each line. The file has the 1000 of fuze.ply, as assimp finds, so it is held to that row. */
static void check_rows(const char *folder, int fewest) {
    FILE *table = fopen(shared_file("formats/expected.tsv"), "r");
    int checked = 0;
    for (char line[1024]; fgets(line, sizeof line, table);) {
        char *row[COLUMNS];
        for (int i = 0; i < COLUMNS; i++)
            row[i] = strtok(i ? NULL : line, "\t");
        if (strncmp(line, folder, strlen(folder)) != 0 || strcmp(line, "ply/fuze_ascii.ply") == 0)
            continue;
        check_row(row);
        if (strcmp(line, "ply/fuze.ply") == 0) {
            row[FILE_NAME] = "ply/fuze_ascii.ply";
            check_row(row);
        }
        checked++;
    }
    (void)fclose(table);
    assert_true(checked >= fewest);
}

static void each_gltf_file_is_as_its_row_says(void **state) { check_rows("gltf/", 41); }
static void each_ply_file_is_as_its_row_says(void **state) { check_rows("ply/", 13); }

static void each_3mf_file_is_as_its_row_says(void **state) {
#ifndef R3D_HAVE_3MF
    print_message("skipped: this build has no expat or no libzip\n");
    skip();
#endif
    check_rows("3mf/", 14);
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {scratch_test(each_gltf_file_is_as_its_row_says),
                                       scratch_test(each_ply_file_is_as_its_row_says),
                                       scratch_test(each_3mf_file_is_as_its_row_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
