/* r3d-render's warning about a picture in which nothing shows. */
#include "command.h"

#define FRONT " --view front "

/* With `cause` NULL, it must say nothing. */
static void check(const char *words, const char *cause) {
    static const char *const outputs[] = {"out.png", "out.svg"};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        assert_int_equal(render("--size 96x64 %s -o %s", words, outputs[i]), 0);
        if (cause) {
            assert_contains(text_of("stderr"), "warning: nothing of");
            assert_contains(text_of("stderr"), outputs[i]);
            assert_contains(text_of("stderr"), cause);
        } else {
            assert_string_equal(text_of("stderr"), "");
        }
        assert_int_equal(remove(outputs[i]), 0);
    }
}

static void the_camera_is_blamed_when_it_misses_the_model(void **state) {
    check("cube.obj --eye 0,0,5 --target 0,0,9", "behind the camera");
    check("cube.obj --eye 0,0,5 --target 9,0,0 --background none", "outside the view");
    check("cube.obj --eye 0,0,100000", "too small");
    write_triangle("a", "");
    check("a.obj --view left --ortho", "edge-on");
    check("a.obj --view top", "edge-on");
}

static void flags_that_take_everything_away_are_blamed(void **state) {
    check("cube.obj --hide +x --hide -x --hide +y --hide -y --hide +z --hide -z", "hidden");
    check("cube.obj --eye 0,0,0.5 --cull back", "culled");
    check("cube.obj --eye 0,0,1.5 --mode hidden-line", "none of its edges");
    check("cube.obj --shading unlit --ortho --background 0000ff" FRONT, "same colour");
    check("cube.obj --light 0,0,-1 --ambient 0 --background 000000" FRONT, "same colour");
}

static void materials_and_textures_that_let_everything_through_are_blamed(void **state) {
    write_text("a.mtl", "newmtl gone\nKd 1 0 0\nd 0\nnewmtl solid\nKd 0 1 0\n");
    write_text("a.obj", "mtllib a.mtl\ng a\nusemtl gone\n" TRIANGLE "g b\nusemtl solid\nf 3 2 1\n");
    check("a.obj --hide b", "materials are invisible");

    /* The texture has something in its top right corner only, which the triangle does not use. */
    assert_int_equal(render("cube.obj --eye -9,-9,40 --target -9,-9,0 --ortho --background none "
                            "-o clear.png --size 16x16"),
                     0);
    write_triangle("b", "map_Kd -clamp on clear.png");
    check("b.obj" FRONT, "texture is transparent");
}

static void faces_with_next_to_no_area_are_blamed(void **state) {
    write_text("line.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n");
    check("line.obj", "have no area");
    write_text("specks.obj", "v 0 0 0\nv 0.001 0 0\nv 0 0.001 0\n"
                             "v 9 9 0\nv 9.001 9 0\nv 9 9.001 0\nf 1 2 3\nf 4 5 6\n");
    check("specks.obj --eye 4,4,30", "too small or thin");
}

static void a_picture_that_shows_anything_gets_no_warning(void **state) {
    check(LIGHTHOUSE, NULL);
    check("cube.obj --mode hidden-line --background none", NULL);
    /* One colour all over, the faintest of differences, a few pixels, and one corner. */
    check("cube.obj --shading unlit --eye 0,0,1.5", NULL);
    check("cube.obj --shading unlit --ortho --background 0000fe" FRONT, NULL);
    check("cube.obj --shading unlit --ortho --background none --material blue=566a86" FRONT, NULL);
    check("cube.obj --size 640x480 --eye 0,0,900", NULL);
    check("cube.obj --eye 5.5,-4,10 --target 5.5,-4,0 --ortho", NULL);
    write_text("dot.obj", "v 0 0 0\np 1\n");
    check("dot.obj", NULL);
}

static void only_the_blank_frames_of_a_turntable_get_a_warning(void **state) {
    write_triangle("a", "");
    assert_int_equal(render("a.obj --turntable 4 --ortho" FRONT SMALL), 0);
    assert_contains(text_of("stderr"), "a-render-001.png");
    assert_contains(text_of("stderr"), "a-render-003.png");
    assert_null(strstr(text_of("stderr"), "a-render-002.png"));
    assert_int_not_equal(color_in("a-render-002.png", 0.5, 0.5),
                         color_in("a-render-002.png", 0, 0));
}

static void finding_the_cause_leaves_the_picture_as_it_was_drawn(void **state) {
    assert_int_equal(render("cube.obj --eye 0,0,0.5 --cull back --background 123456 -o -" SMALL),
                     0);
    assert_contains(text_of("stderr"), "culled");
    assert_int_equal(color_in("stdout", 0.5, 0.5), 0x123456);
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(the_camera_is_blamed_when_it_misses_the_model),
        cube_test(flags_that_take_everything_away_are_blamed),
        cube_test(materials_and_textures_that_let_everything_through_are_blamed),
        scratch_test(faces_with_next_to_no_area_are_blamed),
        cube_test(a_picture_that_shows_anything_gets_no_warning),
        scratch_test(only_the_blank_frames_of_a_turntable_get_a_warning),
        cube_test(finding_the_cause_leaves_the_picture_as_it_was_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
