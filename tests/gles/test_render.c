/* r3d-render --backend gles. */
#include "common/egl_surface.h"
#include "tools/command.h"

static void each_number_of_samples_gives_the_memory_backends_colours(void **state) {
    egl_surface surface;
    r3d_error error;
    const r3d_status status = egl_surface_open(&surface, 4, 24, &error);
    egl_surface_close(&surface);
    if (status) {
        print_message("skipped: %s\n", error.message);
        skip();
    }
    for (int samples = 1; samples <= 16; samples *= 4) {
        assert_int_equal(render("cube.obj --size 90x60 --shading unlit --background none --backend "
                                "gles --aa %d -o a.png",
                                samples),
                         0);
        assert_int_equal(color_in("a.png", 0.4, 0.6), BLUE);
        assert_int_equal(color_in("a.png", 0.68, 0.6), RED);
        assert_int_equal(color_in("a.png", 0.5, 0.14), GREEN);
    }
    assert_int_equal(render("cube.obj --backend gles -o a.svg"), 2);
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(each_number_of_samples_gives_the_memory_backends_colours)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
