/* r3d-render's JPEG and WebP files. */
#include "command.h"
#include "readers.h"

#define FACE "cube.obj --size 64x64 --shading unlit --view front --ortho "

static void need(const char *flags) {
    if (render("cube.obj -o - %s" SMALL, flags) == 0)
        return;
    assert_contains(text_of("stderr"), "built without");
    /* It is said once, and before any model is read. */
    assert_int_equal(render("gone.obj lost.obj %s", flags), 1);
    assert_null(strstr(text_of("stderr"), "gone.obj"));
    print_message("skipped: %s", text_of("stderr"));
    skip();
}

static void assert_middle(picture image, uint32_t rgb) {
    const uint32_t pixel = pixel_at(&image, image.width / 2, image.height / 2) >> 8;
    free(image.rgba);
    for (int shift = 0; shift < 24; shift += 8)
        assert_near(pixel >> shift & 255, rgb >> shift & 255, 3);
}

static long size_of(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_true(file && fseek(file, 0, SEEK_END) == 0);
    const long size = ftell(file);
    (void)fclose(file);
    return size;
}

static void a_jpeg_is_asked_for_by_either_extension_in_any_case_or_by_format(void **state) {
    need("--format jpg");
    static const char *const cases[][2] = {{"-o a.jpg", "a.jpg"},
                                           {"-o b.JPEG --format jpg", "b.JPEG"},
                                           {"--format jpeg", "cube-render.jpg"},
                                           {"-o c.jpg --turntable 2", "c-000.jpg"},
                                           {"-o - --format jpg", "stdout"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(render(FACE "%s", cases[i][0]), 0);
        assert_memory_equal(text_of(cases[i][1]), "\xFF\xD8\xFF", 3);
        assert_middle(read_png(cases[i][1]), BLUE);
    }
}

static void a_lower_quality_makes_a_smaller_file(void **state) {
    for (int i = 0; i < 2; i++) {
        const char *format = i ? "--format webp" : "--format jpg";
        need(format);
        assert_int_equal(render(LIGHTHOUSE " --size 128x128 %s -o usual", format), 0);
        assert_int_equal(render(LIGHTHOUSE " --size 128x128 %s -o low --quality 30", format), 0);
        assert_true(size_of("low") < size_of("usual") * 2 / 3);
    }
}

static void a_webp_turntable_is_one_looping_file_of_the_same_frames(void **state) {
    need("--format webp --turntable 2");
    assert_int_equal(render(FACE "--turntable 8 --background none -o a.WebP"), 0);
    assert_string_equal(text_of("stdout"), "");
    assert_int_equal(count_files("."), 5);
    const webp_timing timing = read_webp_timing("a.WebP");
    assert_true(timing.frames == 8 && timing.total_ms == 4000 && timing.loops_for_ever);
    assert_int_equal(render(FACE "--turntable 8 --background none -o a.png"), 0);
    /* The cube is narrower in this frame than in the one before. */
    const picture frame = read_frame("a.WebP", 2), still = read_png("a-002.png");
    for (int i = 0; i < 64 * 64; i++)
        assert_int_equal(frame.rgba[4 * i + 3], still.rgba[4 * i + 3]);
    free(still.rgba);
    assert_middle(frame, RED);

    assert_int_equal(render(FACE "--turntable 400 --size 4x4 -o - --format webp"), 0);
    assert_int_equal(read_webp_timing("stdout").total_ms, 400 * 20);
}

static void each_model_of_a_batch_gets_its_own_animation_on_any_threads(void **state) {
    need("--format webp --turntable 2");
    write_triangle("a", "");
    for (int threads = 1; threads < 3; threads++) {
        assert_int_equal(render(FACE "a.obj cube.obj --format webp --turntable 4 --threads %d "
                                     "--out-dir %d",
                                threads, threads),
                         0);
        assert_contains(text_of("stdout"), "/cube-render-2.webp\n");
        assert_contains(text_of("stderr"), "nothing of a.obj shows in frame 3 of ");
    }
    assert_int_equal(count_files("1"), 3);
    assert_int_equal(read_webp_timing("1/cube-render-2.webp").frames, 4);
    assert_int_equal(run_shell("diff -r 1 2"), 0);
}

static void the_guard_and_the_memory_limit_hold_for_each_format(void **state) {
    static const char *const cases[][2] = {{"--format jpg", "old.jpg"},
                                           {"--format webp", "old.webp"},
                                           {"--format webp --turntable 2", "old.webp"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *flags = cases[i][0], *old = cases[i][1];
        need(flags);
        write_text(old, "old");
        write_triangle("a", "map_Kd old.jpg\nmap_d old.webp");
        assert_int_equal(render("a.obj %s -o %s" SMALL, flags, old), 1);
        assert_contains(text_of("stderr"), "will not write over");
        assert_int_equal(
            render(FACE "%s -o %s --size 1024x1024 --threads 1 --max-memory 8", flags, old), 1);
        assert_contains(text_of("stderr"), "8 MB (--max-memory)");
        assert_string_equal(text_of(old), "old");
    }
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(a_jpeg_is_asked_for_by_either_extension_in_any_case_or_by_format),
        cube_test(a_lower_quality_makes_a_smaller_file),
        cube_test(a_webp_turntable_is_one_looping_file_of_the_same_frames),
        cube_test(each_model_of_a_batch_gets_its_own_animation_on_any_threads),
        cube_test(the_guard_and_the_memory_limit_hold_for_each_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
