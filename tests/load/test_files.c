/* What a model may read, and files that are not what they seem. */
#include "meshes.h"
#include "tools/scratch.h"

#include <sys/stat.h>
#include <unistd.h>

#define RED "newmtl paint\nKd 1 0 0\n"

static void make_tree(void) {
    make_folder("top");
    make_folder("top/own");
    make_folder("top/own2");
    write_text("top/secret.mtl", RED);
    write_text("top/own2/secret.mtl", RED);
}

/* Whether a model in top/own gets to read the library that it calls `name`. */
static bool reaches(const char *name, const char *root, const char *warning) {
    buffer text = {0};
    put(&text, "mtllib %s\n" SQUARE "usemtl paint\nf 1 2 3\n", name);
    write_text("top/own/model.obj", text.data);
    r3d_mesh *mesh = load_with("top/own/model.obj", &(r3d_load_options){.root = root});
    const bool red = mesh->info.materials[0].diffuse.g == 0;
    assert_warning(mesh, warning);
    /* A file is listed also where it is out of bounds. */
    assert_int_equal(mesh->info.file_count, 1 + (red || strstr(warning, "outside")));
    r3d_mesh_destroy(mesh);
    free(text.data);
    return red;
}

static void a_model_reads_outside_its_folder_only_within_the_root(void **state) {
    (void)state;
    make_tree();
    char here[512], absolute[600];
    assert_non_null(getcwd(here, sizeof here));
    (void)snprintf(absolute, sizeof absolute, "%s/top/secret.mtl", here);
    const char *const names[] = {"../secret.mtl", "..\\own2\\secret.mtl", "a/../../secret.mtl",
                                 absolute};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_false(reaches(names[i], NULL, "outside the model's folder " R3D_ROOT_HINT));
        assert_true(reaches(names[i], "top/", NULL));
    }
    assert_false(reaches("../secret.mtl", "top/own2", "outside the root"));
    r3d_error error;
    assert_null(r3d_load("top/own/model.obj", &(r3d_load_options){.root = "absent"}, &error));
    assert_contains(error.message, "root folder 'absent'");
}

static void a_model_in_memory_reads_the_disk_only_within_a_root(void **state) {
    (void)state;
    make_tree();
    const char text[] = "mtllib secret.mtl\n" SQUARE "usemtl paint\nf 1 2 3\n";
    const char *const roots[] = {NULL, "top/own", "top"}, *const warnings[] = {
                                                              "needs a file hook or a root",
                                                              "not found", NULL};
    for (size_t i = 0; i < COUNT(roots); i++) {
        r3d_mesh *mesh = r3d_load_memory(text, sizeof text - 1, "top/model.obj",
                                         &(r3d_load_options){.root = roots[i]}, NULL);
        assert_warning(mesh, warnings[i]);
        r3d_mesh_destroy(mesh);
    }
}

static void the_hook_is_never_asked_for_a_path_outside(void **state) {
    (void)state;
    static const char *const models[] = {"model.obj", "own/model.obj", "../own/model.obj",
                                         "/own/model.obj"};
    for (size_t i = 0; i < COUNT(models); i++) {
        served files[] = {
            {models[i],
             "mtllib ../a.mtl\nmtllib ../../a.mtl\nmtllib /a.mtl\nmtllib x/C:/a.mtl\n" SQUARE
             "f 1 2 3\n",
             0, 0},
            {i ? "a.mtl" : "C:/a.mtl", RED, 0, 0},
            {"../a.mtl", RED, 0, 0},
            {"../../a.mtl", RED, 0, 0},
            {"/a.mtl", RED, 0, 0},
            {0}};
        r3d_mesh_destroy(load_served(files));
        for (const served *file = files + 1; file->path; file++)
            assert_int_equal(file->opened, 0);
    }
}

static void what_is_no_file_is_an_error_that_says_so(void **state) {
    (void)state;
    make_tree();
    r3d_error error;
    assert_null(r3d_load("absent.obj", NULL, &error));
    assert_int_equal(error.code, R3D_ERROR_FILE);
    assert_contains(error.message, "absent.obj: cannot be read: No such file");
    assert_null(r3d_load("top", NULL, &error));
    assert_contains(error.message, "it is a folder");
    assert_null(r3d_load(NULL, NULL, &error));
    assert_int_equal(error.code, R3D_ERROR_ARGUMENT);
    assert_null(r3d_load_memory(NULL, 1, NULL, NULL, &error));
    assert_contains(error.message, "NULL");
}

static bool shrink(void *user, float fraction) {
    (void)fraction;
    return truncate(user, 200000) == 0;
}

static void a_file_that_shrinks_while_it_is_read_is_an_error(void **state) {
    (void)state;
    static const char *const parts[][2] = {
        {"", "v 0.000000 0.000000 0.000000\n"},
        {"solid\n", "facet vertex 0 0 0 vertex 0 0 0 vertex 0 0 0\n"},
        {"20000 1 0\n", "0.0 0.0 0.0 0.0 0.0 1.0\n"}};
    for (size_t i = 0; i < COUNT(parts); i++) {
        buffer text = {0};
        for (int line = 0; line < 20000; line++)
            put(&text, "%s", parts[i][line > 0]);
        write_text("model", text.data);
        free(text.data);
        r3d_error error;
        assert_null(r3d_load(
            "model", &(r3d_load_options){.progress = shrink, .progress_user = "model"}, &error));
        assert_int_equal(error.code, R3D_ERROR_FILE);
        assert_contains(error.message, "shrank");
    }
}

#ifdef _WIN32
static void links_and_special_files_lead_nowhere(void **state) {
    (void)state;
    make_tree();
    r3d_error error;
    assert_null(r3d_load("NUL", NULL, &error));
    assert_contains(error.message, "not a regular file");
    assert_false(reaches("NUL", NULL, "not found"));
    assert_false(reaches(".. /secret.mtl", NULL, "not found"));
    write_text("top/own/inner.mtl", RED);
    assert_false(reaches("in*.mtl", NULL, "not found"));
}
#else
static void links_and_special_files_lead_nowhere(void **state) {
    (void)state;
    make_tree();
    write_text("top/own/inner.mtl", RED);
    assert_false(symlink("../secret.mtl", "top/own/link.mtl") ||
                 symlink("../own2", "top/own/door") || symlink("inner.mtl", "top/own/alias.mtl") ||
                 symlink("loop.mtl", "top/own/loop.mtl") || mkfifo("top/own/pipe.mtl", 0600));
    assert_false(reaches("link.mtl", NULL, "outside"));
    assert_false(reaches("DOOR/Secret.mtl", NULL, "outside"));
    assert_false(reaches("loop.mtl", NULL, "not found"));
    assert_false(reaches("pipe.mtl", NULL, "not a regular file"));
    assert_true(reaches("alias.mtl", NULL, NULL));
    assert_true(reaches("link.mtl", "top", NULL));
    r3d_error error;
    assert_null(r3d_load("top/own/pipe.mtl", NULL, &error));
    assert_contains(error.message, "not a regular file");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_model_reads_outside_its_folder_only_within_the_root),
        scratch_test(a_model_in_memory_reads_the_disk_only_within_a_root),
        scratch_test(the_hook_is_never_asked_for_a_path_outside),
        scratch_test(what_is_no_file_is_an_error_that_says_so),
        scratch_test(a_file_that_shrinks_while_it_is_read_is_an_error),
        scratch_test(links_and_special_files_lead_nowhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
