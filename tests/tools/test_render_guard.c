/* What r3d-render will not write over. */
#include "command.h"

static void files_that_the_model_uses_are_never_written_over(void **state) {
    (void)state;
    assert_int_equal(render("cube.obj -o a-render.png --size 8x8"), 0);
    write_text("a.mtl", "newmtl m\nmap_Kd a-render.png\n");
    write_text("a.obj", "mtllib a.mtl\nusemtl m\n" TRIANGLE);
    static const char *const cases[] = {"", "-o ./a-render.png", "--out-dir .",
                                        "--format png -o a.mtl", "--format svg -o a.obj"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(render("a.obj %s" SMALL, cases[i]), 1);
        assert_contains(text_of("stderr"), "will not write over");
    }
    write_text("a.mtl", "newmtl m\nmap_Bump -bm 2 a-render.png\n");
    assert_int_equal(render("a.obj" SMALL), 1);
    write_text("a.mtl", "newmtl m\nnewmtl unused\nmap_Kd a-render.png\n");
    assert_int_equal(render("a.obj" SMALL), 1);
    const picture texture = read_png("a-render.png");
    assert_int_equal(texture.width, 8);
    free(texture.rgba);
    assert_contains(text_of("a.mtl"), "newmtl");
    assert_contains(text_of("a.obj"), "mtllib");
}

static void assert_refused_and_kept(const char *words, const char *path, const char *said) {
    write_text(path, "mine");
    assert_int_equal(render("%s" SMALL, words), 1);
    assert_contains(text_of("stderr"), "will not write over");
    assert_contains(text_of("stderr"), said);
    assert_string_equal(text_of(path), "mine");
}

static void the_texture_of_any_model_of_a_batch_is_kept(void **state) {
    write_triangle("b", "map_Kd cube-render.png");
    assert_refused_and_kept("cube.obj b.obj", "cube-render.png", "the model b.obj uses");
    assert_string_equal(text_of("stdout"), "b-render.png\n");
    assert_refused_and_kept("b.obj cube.obj", "cube-render.png", "the model b.obj uses");
    assert_refused_and_kept("b.obj cube.obj --hide +x", "cube-render.png", "b.obj uses");

    make_folder("out");
    write_triangle("b", "map_Kd out/cube-render-001.png");
    assert_refused_and_kept("cube.obj b.obj --out-dir out --turntable 2", "out/cube-render-001.png",
                            "b.obj uses");
}

static void the_texture_of_a_model_that_fails_to_load_is_kept(void **state) {
    write_triangle("b", "map_Kd cube-render.png");
    write_text("b.obj", "mtllib b.mtl\nusemtl m\nv 0 0 0\nf 1 2 3\n");
    assert_refused_and_kept("cube.obj b.obj", "cube-render.png", "b.obj uses");
    assert_refused_and_kept("b.obj cube.obj", "cube-render.png", "b.obj uses");
}

static void a_texture_outside_the_root_is_kept(void **state) {
    make_folder("in");
    write_triangle("in/a", "map_Kd ../t.png");
    assert_refused_and_kept("in/a.obj -o t.png", "t.png", "in/a.obj uses");
    write_triangle("in/a", "map_Kd ..\\cube-render.png");
    assert_refused_and_kept("cube.obj in/a.obj", "cube-render.png", "in/a.obj uses");
}

static void a_batch_that_is_run_again_replaces_its_own_pictures(void **state) {
    enum { MODELS = 40 };
    for (int i = 0; i < MODELS; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "m%d", i);
        write_triangle(name, i == 9 ? "map_Kd m0-render.png" : "Kd 1 0 0");
        (void)snprintf(name, sizeof name, "m%d-render.png", i);
        write_text(name, "old");
    }
    assert_int_equal(render("m*.obj gone.obj" SMALL), 1);
    assert_contains(text_of("stderr"), "2 of 41 models failed");
    assert_string_equal(text_of("m0-render.png"), "old");
    free(read_png("m39-render.png").rgba);
}

#ifndef _WIN32
#include <unistd.h>

static void links_do_not_get_round_the_guard(void **state) {
    (void)state;
    assert_int_equal(symlink("cube.mtl", "a.png"), 0);
    assert_int_equal(render("cube.obj -o a.png" SMALL), 1);
    assert_contains(text_of("cube.mtl"), "newmtl");

    write_text("b.obj", TRIANGLE);
    assert_int_equal(symlink("cube-render.png", "b-render.png"), 0);
    assert_int_equal(render("cube.obj b.obj" SMALL), 1);
    assert_contains(text_of("stderr"), "another picture");
}

static void a_link_at_a_name_that_the_user_did_not_give_is_not_followed(void **state) {
    static const char *const cases[][2] = {{"", "cube-render.png"},
                                           {"--format svg", "cube-render.svg"},
                                           {"--out-dir out", "out/cube-render.png"},
                                           {"--turntable 2", "cube-render-001.png"},
                                           {"--turntable 2 -o a.png", "a-000.png"}};
    make_folder("out");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *link = cases[i][1], *end = strchr(link, '/') ? "out/end" : "end";
        assert_int_equal(symlink("end", link), 0);
        assert_int_equal(render("cube.obj %s" SMALL, cases[i][0]), 1);
        assert_contains(text_of("stderr"), "symbolic link");
        assert_null(text_of(end));
        write_text(end, "mine");
        assert_int_equal(render("cube.obj %s" SMALL, cases[i][0]), 1);
        assert_string_equal(text_of(link), "mine");
        assert_int_equal(remove(end), 0);
    }
}

static void links_that_the_user_names_are_followed(void **state) {
    make_folder("out");
    assert_int_equal(symlink("end.png", "a.png") | symlink("out", "way"), 0);
    assert_int_equal(render("cube.obj -o a.png" SMALL), 0);
    assert_int_equal(render("cube.obj --out-dir way" SMALL), 0);
    assert_true(same_pixels("end.png", "out/cube-render.png"));
}
#endif

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(files_that_the_model_uses_are_never_written_over),
        cube_test(the_texture_of_any_model_of_a_batch_is_kept),
        cube_test(the_texture_of_a_model_that_fails_to_load_is_kept),
        cube_test(a_texture_outside_the_root_is_kept),
        scratch_test(a_batch_that_is_run_again_replaces_its_own_pictures),
#ifndef _WIN32
        cube_test(links_do_not_get_round_the_guard),
        cube_test(a_link_at_a_name_that_the_user_did_not_give_is_not_followed),
        cube_test(links_that_the_user_names_are_followed),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
