/* What r3d-render's flags do to the picture. */
#include "command.h"

#include <stdio.h>

#define PLAIN "-o a.png --size 64x64 --aa 1 --background 000000 "

static uint32_t middle_with(const char *flags) {
    assert_int_equal(render("cube.obj " PLAIN "%s", flags), 0);
    return color_in("a.png", 0.5, 0.5);
}

typedef struct extent {
    int left, top, right, bottom, covered, width, height;
} extent;

/* Of the pixels that differ from the top left one. */
static extent extent_in(const char *path) {
    const picture image = read_png(path);
    extent e = {image.width, image.height, 0, 0, 0, image.width, image.height};
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            if (pixel_at(&image, x, y) == pixel_at(&image, 0, 0))
                continue;
            e.left = x < e.left ? x : e.left;
            e.top = y < e.top ? y : e.top;
            e.right = x >= e.right ? x + 1 : e.right;
            e.bottom = y + 1;
            e.covered++;
        }
    }
    free(image.rgba);
    return e;
}

static void assert_uncropped(extent e) {
    assert_true(e.covered && e.left > 0 && e.top > 0 && e.right < e.width && e.bottom < e.height);
}

#define SIGNS "\"" SOURCE_DIR "/tests/sdk/models/signs.gltf\" "

static void variant_chooses_a_gltf_files_materials(void **state) {
    assert_int_equal(render(SIGNS PLAIN "--view front --shading unlit --variant red"), 0);
    assert_int_equal(color_in("a.png", 0.25, 0.5), 0xE70000);
    assert_int_equal(render(SIGNS PLAIN "--variant gold"), 1);
    assert_contains(text_of("stderr"), "spare 8");
    assert_int_equal(render(SIGNS "--info"), 0);
    assert_contains(text_of("stdout"), "\"variants\": [\"green\", \"red\", ");
}

static void with_no_flags_the_model_fills_a_picture_named_after_it(void **state) {
    (void)state;
    assert_int_equal(render(LIGHTHOUSE), 0);
    assert_string_equal(text_of("stderr"), "");
    assert_string_equal(text_of("stdout"), "lighthouse-render.png\n");
    const extent e = extent_in("lighthouse-render.png");
    assert_true(e.width == 1024 && e.height == 768);
    assert_uncropped(e);
    assert_true(e.right - e.left >= 0.8 * e.width || e.bottom - e.top >= 0.8 * e.height);
}

static void each_view_faces_its_side_for_either_up_axis(void **state) {
    (void)state;
    static const struct {
        const char *view;
        uint32_t y_up, z_up;
    } views[] = {{"front", BLUE, MAGENTA}, {"back", YELLOW, GREEN}, {"left", CYAN, CYAN},
                 {"right", RED, RED},      {"top", GREEN, BLUE},    {"bottom", MAGENTA, YELLOW}};
    for (size_t i = 0; i < 2 * COUNT(views); i++) {
        char flags[64];
        (void)snprintf(flags, sizeof flags, "--shading unlit --view %s --up %c", views[i / 2].view,
                       "yz"[i % 2]);
        assert_int_equal(middle_with(flags), i % 2 ? views[i / 2].z_up : views[i / 2].y_up);
    }
}

static void each_of_six_up_axes_has_its_top_front_and_right(void **state) {
    (void)state;
    static const struct {
        const char *up;
        uint32_t sides[3];
    } axes[] = {{"x", {RED, BLUE, MAGENTA}}, {"-x", {CYAN, BLUE, GREEN}},
                {"y", {GREEN, BLUE, RED}},   {"-y", {MAGENTA, BLUE, CYAN}},
                {"z", {BLUE, MAGENTA, RED}}, {"-z", {YELLOW, GREEN, RED}}};
    for (size_t i = 0; i < COUNT(axes); i++) {
        assert_int_equal(render("cube.obj " PLAIN "--shading unlit --up %s", axes[i].up), 0);
        assert_int_equal(color_in("a.png", 0.5, 0.15), axes[i].sides[0]);
        assert_int_equal(color_in("a.png", 0.3, 0.55), axes[i].sides[1]);
        assert_int_equal(color_in("a.png", 0.75, 0.55), axes[i].sides[2]);
    }
}

static void assert_same_picture(const char *first, const char *second) {
    assert_int_equal(render("cube.obj " PLAIN "%s", first), 0);
    assert_int_equal(render("cube.obj " PLAIN "%s -o b.png", second), 0);
    assert_true(same_pixels("a.png", "b.png"));
}

static void azimuth_and_elevation_turn_a_view_that_fills_the_picture(void **state) {
    (void)state;
    /* Corner on, the cube is 2 * sqrt(2) wide and 2 high. */
    middle_with("--shading unlit --ortho --azimuth 135 --elevation 0");
    const extent e = extent_in("a.png");
    assert_near(e.right - e.left, 0.9 * 64, 1);
    assert_near(e.bottom - e.top, 0.9 * 64 / sqrt(2), 1);
    assert_int_equal(color_in("a.png", 0.3, 0.5), RED);
    assert_int_equal(color_in("a.png", 0.7, 0.5), YELLOW);
    /* From above, the side of the azimuth is at the bottom, on a turntable too. */
    middle_with("--shading unlit --fov 90 --hide +y --azimuth 90 --elevation 90");
    assert_int_equal(color_in("a.png", 0.5, 0.85), RED);
    middle_with("--shading unlit --fov 90 --hide -y --azimuth 90 --elevation -90 --turntable 4");
    assert_int_equal(color_in("a-000.png", 0.5, 0.25), RED);
    assert_int_equal(color_in("a-001.png", 0.5, 0.25), YELLOW);
    middle_with("--shading unlit --azimuth 180 --elevation 0 --target 3,0,0");
    assert_uncropped(extent_in("a.png"));
    assert_true(extent_in("a.png").left > 32);
    assert_int_equal(render("cube.obj --elevation 91"), 2);
    assert_int_equal(render("cube.obj --azimuth nan"), 2);
}

static void an_angle_alone_keeps_the_other_and_a_later_camera_flag_wins(void **state) {
    (void)state;
    assert_same_picture("--azimuth 200", "--azimuth 200 --elevation 21.80140949");
    assert_same_picture("--elevation -40", "--azimuth 36.86989765 --elevation -40");
    assert_same_picture("--azimuth 10 --elevation 10 --view left", "--view left");
    assert_same_picture("--view left --elevation 30", "--azimuth 270 --elevation 30");
    assert_same_picture("--azimuth 10 --eye 3,4,5", "--eye 3,4,5");
    assert_same_picture("--view top --eye 3,4,5 --azimuth 10", "--azimuth 10");
}

static void a_floor_is_seen_from_higher_up_unless_an_elevation_is_given(void **state) {
    (void)state;
    write_text("floor.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    static const char *const flags[] = {"", "--azimuth 45", "--elevation 10"};
    for (size_t i = 0; i < COUNT(flags); i++) {
        assert_int_equal(render("floor.obj " PLAIN "--ortho %s", flags[i]), 0);
        const extent e = extent_in("a.png");
        assert_int_equal(e.bottom - e.top > 0.65 * (e.right - e.left), i < 2);
    }
}

static void each_model_stands_on_its_formats_axis_unless_up_is_given(void **state) {
    write_text("a.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                        "vertex 0 1 4\nendloop\nendfacet\nendsolid\n");
    static const char *const flags[] = {"", "--view front", "--eye 9,9,9"};
    for (size_t i = 0; i < COUNT(flags); i++) {
        assert_int_equal(render("a.stl cube.obj --out-dir own %s" SMALL, flags[i]), 0);
        assert_int_equal(render("a.stl cube.obj --out-dir y --up y %s" SMALL, flags[i]), 0);
        assert_int_equal(render("a.stl cube.obj --out-dir z --up z %s" SMALL, flags[i]), 0);
        assert_true(same_pixels("own/a-render.png", "z/a-render.png"));
        assert_false(same_pixels("own/a-render.png", "y/a-render.png"));
        assert_true(same_pixels("own/cube-render.png", "y/cube-render.png"));
    }
    assert_int_equal(render("a.stl --info"), 0);
    assert_contains(text_of("stdout"), "\"up\": \"z\"");
}

static void a_tiff_texture_is_drawn(void **state) {
    assert_int_equal(render("cube.obj --shading unlit --eye 0,0,2 -o blue.png" SMALL), 0);
#ifndef _WIN32
    const bool converted = run_shell("convert blue.png blue.tif") == 0;
#else
    const bool converted = false;
#endif
    write_triangle("a", "map_Kd blue.tif");
    assert_int_equal(render("a.obj " PLAIN "--shading unlit --view front"), 0);
    if (!converted || strstr(text_of("stderr"), "without libtiff")) {
        print_message("skipped: this needs ImageMagick, and a build with libtiff\n");
        skip();
    }
    assert_int_equal(color_in("a.png", 0.5, 0.5), BLUE);
}

static void from_the_top_the_front_is_at_the_bottom(void **state) {
    (void)state;
    assert_int_equal(middle_with("--shading unlit --view top --fov 90 --hide +y"), MAGENTA);
    assert_int_equal(color_in("a.png", 0.5, 0.85), BLUE);
    assert_int_equal(color_in("a.png", 0.85, 0.5), RED);
    assert_int_equal(middle_with("--shading unlit --view top --fov 90 --hide +z --up z"), YELLOW);
    assert_int_equal(color_in("a.png", 0.5, 0.85), MAGENTA);
    assert_int_equal(color_in("a.png", 0.85, 0.5), RED);
}

static void eye_target_and_field_of_view_set_the_scale(void **state) {
    (void)state;
    /* The face is 2 wide and 4 away, where 90 degrees span 8. */
    assert_int_equal(middle_with("--shading unlit --eye 0,0,5 --target 0,0,0 --fov 90"), BLUE);
    assert_int_equal(extent_in("a.png").covered, 16 * 16);
    /* In parallel projection they span 8 when the target is 4 away, at any depth. */
    middle_with("--shading unlit --eye 2,0,9 --target 2,0,5 --fov 90 --ortho");
    const extent e = extent_in("a.png");
    assert_true(e.left == 8 && e.right == 24 && e.top == 24 && e.bottom == 40);
}

static void eye_and_target_each_work_alone(void **state) {
    (void)state;
    assert_int_equal(middle_with("--shading unlit --eye -7,0,0"), CYAN);
    assert_int_equal(middle_with("--shading unlit --eye 0,7,0"), GREEN);
    assert_int_equal(middle_with("--shading unlit --eye 0,0,0"), YELLOW);
    for (int ortho = 0; ortho < 2; ortho++) {
        assert_int_equal(render("cube.obj " PLAIN "--target 3,0,0 %s", ortho ? "--ortho" : ""), 0);
        const extent e = extent_in("a.png");
        assert_uncropped(e);
        assert_true(e.right < 32);
    }
}

static void light_and_ambient_follow_the_equation(void **state) {
    (void)state;
    /* On the blue face, N.L is 3/5. */
    assert_near(middle_with("--view front --light 4,0,3 --ambient 0.1"), 0.7 * 255, 1);
    assert_near(middle_with("--view front --light 4,0,3"), 0.8 * 255, 1);
    assert_near(middle_with("--view front --light 0,0,-1 --ambient 0.4"), 0.4 * 255, 1);
    const uint32_t rig = middle_with("--view front --ambient 0");
    assert_true(rig > 100);
    assert_near(middle_with("--view front --ambient 0.2"), rig + 0.2 * 255, 1.5);
}

static void the_background_is_a_colour_or_clear_and_the_later_flag_wins(void **state) {
    (void)state;
    middle_with("--background none --background=12ab9F");
    picture image = read_png("a.png");
    assert_int_equal(pixel_at(&image, 0, 0), 0x12AB9FFF);
    free(image.rgba);
    middle_with("--background none");
    image = read_png("a.png");
    assert_int_equal(pixel_at(&image, 0, 0) & 255, 0);
    assert_int_equal(pixel_at(&image, 32, 32) & 255, 255);
    free(image.rgba);
}

static void each_mode_shading_and_sampling_draws_another_picture(void **state) {
    (void)state;
    static const char *const flags[] = {"--aa 1",         "--shading unlit",   "--shading gouraud",
                                        "--shading flat", "--mode solid+wire", "--mode hidden-line",
                                        "--mode wire",    "--mode solid",      "--aa 16"};
    char names[COUNT(flags)][8];
    for (size_t i = 0; i < COUNT(flags); i++) {
        (void)snprintf(names[i], sizeof names[i], "%c.png", (int)('a' + i));
        assert_int_equal(render(LIGHTHOUSE " --size 96x96 -o %s %s", names[i], flags[i]), 0);
        for (size_t j = 0; j < i; j++)
            assert_false(same_pixels(names[i], names[j]));
    }
}

static void culling_and_hiding_show_what_is_behind(void **state) {
    (void)state;
    assert_int_equal(middle_with("--shading unlit --view front --hide +z"), YELLOW);
    assert_int_equal(middle_with("--shading unlit --view front --hide +z --cull none"), YELLOW);
    assert_int_equal(middle_with("--shading unlit --view front --hide +z --cull back"), 0);
    assert_int_equal(middle_with("--hide +x --hide -x --hide +y --hide -y --hide +z --hide -z"), 0);
}

static void a_material_takes_the_last_colour_given(void **state) {
    (void)state;
    assert_int_equal(middle_with("--shading unlit --view front --material blue=111111 "
                                 "--material red=222222 --material blue=c08040"),
                     0xC08040);
    assert_int_equal(render(LIGHTHOUSE " " PLAIN "--shading unlit --view top --ortho "
                                       "--material sea=c08040"),
                     0);
    assert_int_equal(color_in("a.png", 0.86, 0.5), 0xC08040);
}

static void exact_order_draws_crossing_faces_as_the_depth_buffer_does(void **state) {
    (void)state;
    write_text("cross.obj", "mtllib cube.mtl\nv -1 -1 -1\nv 1 0 1\nv -1 1 -1\n"
                            "v -1 -1 1\nv 1 0 -1\nv -1 1 1\n"
                            "usemtl red\nf 1 2 3\nusemtl blue\nf 4 5 6\n");
    static const char *const orders[] = {"depth", "exact", "fast"};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(
            render("cross.obj " PLAIN "--shading unlit --view front --ortho --order %s", orders[i]),
            0);
        const bool right =
            color_in("a.png", 0.3, 0.5) == BLUE && color_in("a.png", 0.7, 0.5) == RED;
        assert_int_equal(right, i < 2);
    }
}

/* Three stacks of glass panes, each of which crosses all those of the other two. */
static void past_the_limit_of_exact_order_a_hint_names_the_flag_that_works(void **state) {
    (void)state;
    write_text("a.mtl", "newmtl glass\nd 0.5\n");
    FILE *file = fopen("a.obj", "w");
    assert_non_null(file);
    (void)fputs("mtllib a.mtl\nusemtl glass\n", file);
    for (int i = 1; i <= 130; i++) {
        (void)fprintf(file, "v %d 0 0\nv %d 400 0\nv %d 0 400\nf -1 -2 -3\n", i, i, i);
        (void)fprintf(file, "v 0 %d 0\nv 400 %d 0\nv 0 %d 400\nf -1 -2 -3\n", i, i, i);
        (void)fprintf(file, "v 0 0 %d\nv 400 0 %d\nv 0 400 %d\nf -1 -2 -3\n", i, i, i);
    }
    assert_int_equal(fclose(file), 0);
    assert_int_equal(render("a.obj --shading unlit -o a.svg"), 1);
    assert_contains(text_of("stderr"), "hint: --order fast");
    assert_int_equal(render("a.obj --shading unlit -o a.svg --order fast"), 0);
}

static void an_svg_holds_bitmaps_unless_it_is_to_be_paths_only(void **state) {
    (void)state;
    assert_int_equal(render("cube.obj -o cube.png --size 32x32"), 0);
    write_triangle("a", "map_Kd cube.png");
    assert_int_equal(render("a.obj --size 32x32 -o a.svg"), 0);
    assert_contains(text_of("a.svg"), "<image");
    assert_int_equal(render("a.obj --size 32x32 -o a.svg --paths-only"), 0);
    assert_contains(text_of("a.svg"), "</svg>");
    assert_null(strstr(text_of("a.svg"), "<image"));
}

static void a_turntable_goes_round_at_a_steady_scale(void **state) {
    (void)state;
    assert_int_equal(render("cube.obj " PLAIN "--shading unlit --view front --ortho --turntable 8"),
                     0);
    static const uint32_t sides[] = {BLUE, RED, YELLOW, CYAN};
    const extent first = extent_in("a-000.png");
    for (int i = 0; i < 8; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "a-%03d.png", i);
        const extent e = extent_in(name);
        assert_uncropped(e);
        assert_true(e.top == first.top && e.bottom == first.bottom);
        if (i % 2 == 0)
            assert_int_equal(color_in(name, 0.5, 0.5), sides[i / 2]);
    }
    assert_null(text_of("a-008.png"));
}

static void check_instruction_set(r3d_simd simd) {
    const char *name = r3d_simd_name(simd);
    const int status = render(LIGHTHOUSE " --size 160x120 -o b.png --threads 3 --simd %s", name);
    assert_int_equal(status, r3d_simd_available(simd) ? 0 : 1);
    if (status) {
        assert_contains(text_of("stderr"), "scalar");
        print_message("skipped: this processor has no %s\n", name);
        skip();
    }
    assert_int_equal(render(LIGHTHOUSE " --size 160x120 -o a.png --threads 1 --simd scalar"), 0);
    assert_true(same_pixels("a.png", "b.png"));
}

static void sse2_draws_the_scalar_picture(void **state) {
    (void)state;
    check_instruction_set(R3D_SIMD_SSE2);
}

static void avx2_draws_the_scalar_picture(void **state) {
    (void)state;
    check_instruction_set(R3D_SIMD_AVX2);
}

static void avx512_draws_the_scalar_picture(void **state) {
    (void)state;
    check_instruction_set(R3D_SIMD_AVX512);
}

static void neon_draws_the_scalar_picture(void **state) {
    (void)state;
    check_instruction_set(R3D_SIMD_NEON);
}

static void gdi_and_direct2d_draw_on_windows_and_say_so_elsewhere(void **state) {
    (void)state;
#ifdef _WIN32
    assert_int_equal(middle_with("--shading unlit --view front --backend gdi"), BLUE);
    assert_int_equal(middle_with("--shading unlit --view right --backend d2d"), RED);
#else
    assert_int_equal(render("cube.obj --backend gdi"), 1);
    assert_contains(text_of("stderr"), "needs Windows");
    assert_int_equal(render("cube.obj --backend d2d"), 1);
    assert_contains(text_of("stderr"), "needs Windows");
#endif
}

static void root_widens_what_a_model_may_read(void **state) {
    (void)state;
    make_folder("in");
    write_text("in/a.obj",
               "mtllib ../cube.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nusemtl red\nf 1 2 3\n");
    assert_int_equal(render("in/a.obj " PLAIN "--shading unlit --view front"), 0);
    assert_contains(text_of("stderr"), "--root");
    assert_int_not_equal(color_in("a.png", 0.5, 0.5), RED);
    assert_int_equal(render("in/a.obj " PLAIN "--shading unlit --view front --root ."), 0);
    assert_int_equal(color_in("a.png", 0.5, 0.5), RED);
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(variant_chooses_a_gltf_files_materials),
        scratch_test(with_no_flags_the_model_fills_a_picture_named_after_it),
        cube_test(each_view_faces_its_side_for_either_up_axis),
        cube_test(each_of_six_up_axes_has_its_top_front_and_right),
        cube_test(azimuth_and_elevation_turn_a_view_that_fills_the_picture),
        cube_test(an_angle_alone_keeps_the_other_and_a_later_camera_flag_wins),
        cube_test(a_floor_is_seen_from_higher_up_unless_an_elevation_is_given),
        cube_test(each_model_stands_on_its_formats_axis_unless_up_is_given),
        cube_test(a_tiff_texture_is_drawn),
        cube_test(from_the_top_the_front_is_at_the_bottom),
        cube_test(eye_target_and_field_of_view_set_the_scale),
        cube_test(eye_and_target_each_work_alone),
        cube_test(light_and_ambient_follow_the_equation),
        cube_test(the_background_is_a_colour_or_clear_and_the_later_flag_wins),
        scratch_test(each_mode_shading_and_sampling_draws_another_picture),
        cube_test(culling_and_hiding_show_what_is_behind),
        cube_test(a_material_takes_the_last_colour_given),
        cube_test(exact_order_draws_crossing_faces_as_the_depth_buffer_does),
        scratch_test(past_the_limit_of_exact_order_a_hint_names_the_flag_that_works),
        cube_test(an_svg_holds_bitmaps_unless_it_is_to_be_paths_only),
        cube_test(a_turntable_goes_round_at_a_steady_scale),
        scratch_test(sse2_draws_the_scalar_picture),
        scratch_test(avx2_draws_the_scalar_picture),
        scratch_test(avx512_draws_the_scalar_picture),
        scratch_test(neon_draws_the_scalar_picture),
        cube_test(gdi_and_direct2d_draw_on_windows_and_say_so_elsewhere),
        cube_test(root_widens_what_a_model_may_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
