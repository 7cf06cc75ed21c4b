/* r3d-render's environment, shadows, occlusion, ground and exposure. */
#include "command.h"

#define PLAIN " --size 96x96 --aa 1 "
#define ALL_OFF " --shadows off --occlusion off --ground none "
#define ALL_ON " --shadows on --occlusion on --ground shadow "

static bool same_picture(const char *first, const char *second) {
    assert_int_equal(render(LIGHTHOUSE PLAIN "%s -o a.png", first), 0);
    assert_int_equal(render(LIGHTHOUSE PLAIN "%s -o b.png", second), 0);
    return same_pixels("a.png", "b.png");
}

/* Radiance's flat form: red light from the upper half, and green from the lower. */
static void write_panorama(const char *path) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    (void)fputs("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 32\n", file);
    for (int i = 0; i < 16 * 32; i++)
        (void)fwrite(i < 8 * 32 ? "\x80\0\0\x80" : "\0\x80\0\x80", 4, 1, file);
    assert_int_equal(fclose(file), 0);
}

static void the_default_is_the_studio_with_everything_on(void **state) {
    assert_true(same_picture("", "--environment studio --exposure 1" ALL_ON));
    static const char *const flags[] = {"--environment none", "--shadows off", "--occlusion off",
                                        "--ground none", "--exposure 1.2"};
    for (size_t i = 0; i < COUNT(flags); i++)
        assert_false(same_picture("", flags[i]));
    assert_true(same_picture("--shading unlit", "--shading unlit --environment none" ALL_OFF));
}

static void light_turns_off_all_four_unless_they_are_given_in_any_order(void **state) {
    assert_true(same_picture("--light 1,1,0", "--light 1,1,0 --environment none" ALL_OFF));
    static const char *const flags[] = {"--environment studio", "--shadows on", "--occlusion on",
                                        "--ground shadow"};
    for (size_t i = 0; i < COUNT(flags); i++) {
        char before[64], after[64];
        (void)snprintf(before, sizeof before, "%s --light 1,1,0", flags[i]);
        (void)snprintf(after, sizeof after, "--light 1,1,0 %s", flags[i]);
        assert_true(same_picture(before, after));
        assert_false(same_picture(before, "--light 1,1,0"));
    }
}

static void ambient_replaces_the_studio_or_adds_to_an_environment_that_is_given(void **state) {
    write_panorama("sky.hdr");
    assert_true(same_picture("--ambient 0.42", "--environment none"));
    assert_true(same_picture("--ambient 0 --environment studio", ""));
    assert_false(same_picture("--ambient 0.3 --environment studio", ""));
    assert_true(same_picture("--ambient 0 --environment sky.hdr", "--environment sky.hdr"));
    assert_true(same_picture("--light 1,1,0 --environment studio",
                             "--light 1,1,0 --environment studio --ambient 0"));
}

static void exposure_scales_the_equation(void **state) {
    /* On the blue face, N.L is 3/5. */
    assert_int_equal(render("cube.obj" PLAIN "--view front --light 4,0,3 --exposure 0.5"), 0);
    assert_near(color_in("cube-render.png", 0.5, 0.5), 0.4 * 255, 1);
}

static void a_panorama_lights_each_model_of_a_batch_about_its_own_up(void **state) {
    write_panorama("sky.HDR");
    write_text("y.obj", "v -1 0 -1\nv 0 0 1\nv 1 0 -1\nf 1 2 3\n");
    write_text("z.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex -1 -1 0\nvertex 1 -1 0\n"
                        "vertex 0 1 0\nendloop\nendfacet\nendsolid\n");
    for (int below = 0; below < 2; below++) {
        assert_int_equal(render("y.obj z.stl --environment sky.HDR --threads 2 --view %s" PLAIN,
                                below ? "bottom" : "top"),
                         0);
        for (int i = 0; i < 2; i++) {
            const uint32_t color = color_in(i ? "z-render.png" : "y-render.png", 0.5, 0.5);
            const uint32_t red = color >> 16, green = color >> 8 & 255;
            assert_true(below ? green > 2 * red : red > 2 * green);
        }
    }
}

static void a_bad_panorama_fails_before_any_model_and_a_good_one_is_guarded(void **state) {
    write_text("bad.hdr", "not a picture");
    static const char *const names[] = {"bad.hdr", "gone.hdr"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(render("cube.obj cube.obj --out-dir out --environment %s", names[i]), 1);
        assert_contains(text_of("stderr"), names[i]);
        assert_null(strstr(text_of("stderr"), "cube.obj"));
    }
    assert_int_equal(count_files("."), 5);
    write_panorama("sky.hdr");
    assert_int_equal(render("cube.obj --environment sky.hdr --format png -o sky.hdr" PLAIN), 1);
    assert_contains(text_of("stderr"), "it is the environment");
    assert_contains(text_of("sky.hdr"), "RADIANCE");
}

static bool is_all_one_color(const char *path) {
    const picture image = read_png(path);
    const bool plain =
        memcmp(image.rgba, image.rgba + 4, 4 * ((size_t)image.width * image.height - 1)) == 0;
    free(image.rgba);
    return plain;
}

static void a_picture_of_the_grounds_shadow_alone_is_blank(void **state) {
    static const char *const backgrounds[] = {"566a86", "ffffff", "00ff40", "none"};
    /* From inside, the cube is culled, and the ground shows through it. */
    for (size_t i = 0; i < COUNT(backgrounds); i++) {
        assert_int_equal(render("cube.obj --eye 0,0.5,0.5 --target 0,-1,0 --cull back -o a.png "
                                "--background %s" PLAIN,
                                backgrounds[i]),
                         0);
        assert_false(is_all_one_color("a.png"));
        assert_contains(text_of("stderr"), "culled");
    }
    /* A grey model on white has only the colours that a shadow may have. */
    write_triangle("grey", "Kd 0.8 0.8 0.8");
    assert_int_equal(render("grey.obj --background ffffff --strict" PLAIN), 0);
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        scratch_test(the_default_is_the_studio_with_everything_on),
        scratch_test(light_turns_off_all_four_unless_they_are_given_in_any_order),
        scratch_test(ambient_replaces_the_studio_or_adds_to_an_environment_that_is_given),
        cube_test(exposure_scales_the_equation),
        scratch_test(a_panorama_lights_each_model_of_a_batch_about_its_own_up),
        cube_test(a_bad_panorama_fails_before_any_model_and_a_good_one_is_guarded),
        cube_test(a_picture_of_the_grounds_shadow_alone_is_blank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
