/* r3d-render leaves out the mip levels that a fitted picture does not sample. */
#include "command.h"

/* A beam along z, 1 by 1 by 6, with a texture of its own on each of four faces. Hiding the part
 * within it changes no picture, but has the program keep all levels. */
static int beam_enter(void **state) {
    const int status = scratch_enter(state);
    write_text("beam.obj", "mtllib beam.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 6\nv 1 0 6\n"
                           "v 1 1 6\nv 0 1 6\nv .5 .5 3\nv .6 .5 3\nv .5 .6 3\n"
                           "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                           "usemtl a\nf 5/1 6/2 7/3 8/4\nusemtl b\nf 2/1 1/2 4/3 3/4\n"
                           "usemtl c\nf 6/1 2/2 3/3 7/4\nf 1/1 5/2 8/3 4/4\n"
                           "usemtl d\nf 8/1 7/2 3/3 4/4\nf 1/1 2/2 6/3 5/4\n"
                           "o within\nusemtl plain\nf 9 10 11\n");
    write_text("beam.mtl", "newmtl plain\nnewmtl a\nmap_Kd a.png\nnewmtl b\nmap_Kd b.png\n"
                           "newmtl c\nmap_Kd c.png\nnewmtl d\nmap_Kd d.png\n");
    for (int i = 0; i < 4; i++)
        assert_int_equal(render(LIGHTHOUSE " --size 1024x1024 --light 1,2,3 --aa 1 --mode wire "
                                           "--azimuth %d -o %c.png",
                                90 * i, 'a' + i),
                         0);
    return status;
}

static void a_fitted_picture_is_the_same_as_with_every_level(void **state) {
    static const char *const views[] = {"--view front",         "--view back --aa 16",
                                        "--view front --ortho", "--view front --fov 100",
                                        "--view left",          "--azimuth 10 --elevation 5"};
    for (size_t i = 0; i < COUNT(views); i++) {
        assert_int_equal(render("beam.obj --size 64x64 --light 1,2,3 %s -o less.png", views[i]), 0);
        assert_int_equal(
            render("beam.obj --size 64x64 --light 1,2,3 %s --hide within -o all.png", views[i]), 0);
        assert_true(same_pixels("less.png", "all.png"));
    }
}

/* With all their levels, the four textures take 22 MB. */
static void a_fitted_picture_needs_less_memory_than_its_textures_would(void **state) {
    static const char command[] = "beam.obj" SMALL "--light 1,2,3 --threads 1 --max-memory 16";
    assert_int_equal(render("%s -o out.png", command), 0);
    assert_int_not_equal(render("%s --eye 3,3,12 -o out.png", command), 0);
    assert_contains(text_of("stderr"), "memory limit");
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fitted_picture_is_the_same_as_with_every_level),
        cmocka_unit_test(a_fitted_picture_needs_less_memory_than_its_textures_would),
    };
    return cmocka_run_group_tests(tests, beam_enter, scratch_leave);
}
