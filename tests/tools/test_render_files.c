/* What r3d-render reads, writes and says, also when things go wrong. */
#include "command.h"

/* The cube's two files, stdout and stderr. */
enum { FILES_AT_START = 4 };

static void wrong_usage_exits_2_and_names_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--sise 3x3", "unknown flag --sise"},
        {"--size", "--size needs"},
        {"--size 0x10", "16384"},
        {"--size 10x16385", "16384"},
        {"--size 4294967297x1", "--size"},
        {"--size 10x10x10", "--size"},
        {"--eye 1,2", "--eye"},
        {"--eye nan,0,0", "finite"},
        {"--target 1,2,1e999", "finite"},
        {"--fov 180", "--fov"},
        {"--light 0,0,0", "--light"},
        {"--ambient -1", "--ambient"},
        {"--environment sky.exr", "studio, none or a .hdr file"},
        {"--shadows yes", "on|off"},
        {"--ground on", "shadow|none"},
        {"--exposure 0", "above 0"},
        {"--background fff", "RRGGBB"},
        {"--material red", "NAME=RRGGBB"},
        {"--mode solid+", "solid|wire|solid+wire|hidden-line"},
        {"--aa 2", "1|4|16"},
        {"--threads 0", "--threads"},
        {"--max-memory 0", "--max-memory"},
        {"--max-memory 2G", "megabytes"},
        {"--turntable -3", "--turntable"},
        {"-o a.gif", ".png, .jpg, .webp or .svg"},
        {"-o a.jpg --background none", "JPEG has no transparency"},
        {"-o a.webp --size 1x16384", "16383"},
        {"-o a.webp --format jpg", "--format"},
        {"--quality 0", "1 to 100"},
        {"--quality 101", "1 to 100"},
        {"-o a.png --format svg", "--format"},
        {"-o a.png other.obj", "--out-dir"},
        {"-o - --turntable 2", "--turntable"},
        {"-o - --bench 2", "--bench"},
        {"-o a.svg --order depth", "depth buffer"},
        {"-o a.svg --backend gdi", "SVG"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(render("cube.obj %s", cases[i][0]), 2);
        assert_contains(text_of("stderr"), cases[i][1]);
    }
    assert_int_equal(render("--ortho"), 2);
    assert_contains(text_of("stderr"), "no model");
    assert_int_equal(count_files("."), FILES_AT_START);
}

static void help_and_version_need_no_model(void **state) {
    (void)state;
    assert_int_equal(render("--help"), 0);
    assert_contains(text_of("stdout"), "Examples");
    assert_int_equal(render("--version"), 0);
    assert_string_equal(text_of("stdout"), "r3d-render " R3D_VERSION "\n");
}

static void a_failure_exits_1_and_leaves_the_old_picture(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"missing.obj", "missing.obj"},
        {"broken.obj", "broken.obj"},
        {"cube.obj --eye 1,2,3 --target 1,2,3", "eye is on its target"},
        {"cube.obj --hide lid", "  +x"},
        {"cube.obj --material rust=803010", "  magenta"},
    };
    write_text("broken.obj", "v 0 0 0\nf 1 2 3\n");
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        const char *old = i % 2 ? "old.svg" : "old.png";
        write_text(old, "old");
        assert_int_equal(render("%s -o %s" SMALL, cases[i / 2][0], old), 1);
        assert_contains(text_of("stderr"), cases[i / 2][1]);
        assert_string_equal(text_of(old), "old");
    }
    assert_int_equal(render("cube.obj -o missing/a.png" SMALL), 1);
    assert_contains(text_of("stderr"), "missing/a.png");
    assert_int_equal(count_files("."), FILES_AT_START + 3);
}

static void a_batch_goes_on_past_a_bad_file_and_keeps_namesakes_apart(void **state) {
    (void)state;
    make_folder("more");
    write_text("more/CUBE.obj", TRIANGLE);
    write_text("cube.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                           "vertex 0 1 0\nendloop\nendfacet\nendsolid\n");
    assert_int_equal(render("cube.obj gone.obj more/CUBE.obj cube.stl --out-dir out/new" SMALL), 1);
    assert_contains(text_of("stderr"), "[4/4] cube.stl");
    assert_contains(text_of("stderr"), "1 of 4 models failed");
    assert_string_equal(text_of("stdout"), "out/new/cube-render.png\nout/new/CUBE-render-2.png\n"
                                           "out/new/cube-render-3.png\n");
    assert_int_equal(count_files("out/new"), 3);
    assert_false(same_pixels("out/new/cube-render.png", "out/new/CUBE-render-2.png"));
    assert_int_equal(render("cube.obj cube.stl --out-dir out/new --turntable 2" SMALL), 0);
    assert_int_equal(count_files("out/new"), 7);
}

static void strict_fails_a_model_for_any_warning_and_writes_nothing_for_it(void **state) {
    write_triangle("warned", "map_Kd gone.png");
    write_triangle("a", "");
    static const char *const cases[][2] = {
        {"warned.obj -o old.png", "gone.png"},
        {"warned.obj --info", "gone.png"},
        {"a.obj --view top -o old.png", "edge-on"},
        {"a.obj --view top -o - --format svg", "edge-on"},
        {"a.obj --view front --ortho --turntable 4 -o old.png", "old-003.png"}};
    write_text("old.png", "old");
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(render("%s --strict" SMALL, cases[i][0]), 1);
        assert_contains(text_of("stderr"), cases[i][1]);
        assert_contains(text_of("stderr"), "--strict");
        assert_true(!*text_of("stdout") || strstr(cases[i][0], "--info"));
    }
    assert_string_equal(text_of("old.png"), "old");
    assert_int_equal(count_files("."), FILES_AT_START + 5);
    assert_int_equal(render("cube.obj --strict --turntable 2 -o new.png" SMALL), 0);
    assert_int_equal(count_files("."), FILES_AT_START + 7);
}

static void standard_output_gets_the_picture_and_nothing_else(void **state) {
    (void)state;
    assert_int_equal(render(LIGHTHOUSE " -o a.png" SMALL), 0);
    assert_string_equal(text_of("stdout"), "");
    assert_int_equal(render(LIGHTHOUSE " -o -" SMALL), 0);
    assert_true(same_pixels("a.png", "stdout"));

    assert_int_equal(render("cube.obj -o a.SVG" SMALL), 0);
    char *file = strdup(text_of("a.SVG"));
    assert_contains(file, "</svg>");
    assert_int_equal(render("cube.obj -o - --format svg" SMALL), 0);
    assert_string_equal(text_of("stdout"), file);
    free(file);
}

static void names_may_be_any_unicode(void **state) {
    (void)state;
#define NAME "sk\xC3\xA5l \xE6\xA8\xA1\xE5\x9E\x8B \xF0\x9F\x90\x84"
    write_text(NAME ".obj", "g " NAME "\n" TRIANGLE "g other\nf 3 2 1\n");
    assert_int_equal(render("\"" NAME ".obj\" --out-dir \"" NAME "\" --hide \"" NAME "\"" SMALL),
                     0);
    assert_string_equal(text_of("stdout"), NAME "/" NAME "-render.png\n");
    free(read_png(NAME "/" NAME "-render.png").rgba);
}

static void info_prints_json_and_draws_nothing(void **state) {
    (void)state;
    assert_int_equal(render("cube.obj --info -o a.png"), 0);
    assert_string_equal(
        text_of("stdout"),
        "{\"model\": \"cube.obj\", \"triangles\": 12, \"lines\": 0, \"points\": 0, \"area\": 24, "
        "\"min\": [-1, -1, -1], \"max\": [1, 1, 1], \"up\": \"y\", "
        "\"materials\": [\"red\", \"cyan\", \"green\", \"magenta\", \"blue\", \"yellow\"], "
        "\"parts\": [\"+x\", \"-x\", \"+y\", \"-y\", \"+z\", \"-z\"], \"variants\": [], "
        "\"warnings\": []}\n");
    assert_int_equal(count_files("."), FILES_AT_START);

    write_text("map.obj", "mtllib gone.mtl\ng a\"b\\c\x1B\xFF\nusemtl m\n"
                          "v 500000.25 0 0\nv 500001.75 0 0\nv 500001 0.1 0\nf 1 2 3\n");
    assert_int_equal(render("map.obj --info"), 0);
    assert_contains(text_of("stdout"), "\"min\": [500000.25, 0, 0], \"max\": [500001.75, 0.1, 0]");
    assert_contains(text_of("stdout"), "\"parts\": [\"a\\\"b\\\\c??\"]");
    assert_contains(text_of("stdout"), "gone.mtl");
    assert_contains(text_of("stderr"), "warning");
}

static void info_needs_no_memory_for_a_textures_pixels(void **state) {
    assert_int_equal(render("cube.obj -o big.png --size 2048x1024 --aa 1"), 0);
    write_triangle("a", "map_Kd big.png");
    assert_int_equal(render("a.obj --max-memory 6" SMALL), 1);
    assert_int_equal(render("a.obj --max-memory 6 --info"), 0);
    assert_contains(text_of("stdout"), "\"warnings\": []");
}

static void max_memory_bounds_each_step_and_is_named(void **state) {
    assert_int_equal(render("cube.obj -o big.png --size 2048x1024 --aa 1"), 0);
    write_triangle("a", "map_Kd big.png");
    static const char *const cases[][2] = {
        {"a.obj" SMALL, "a.obj: loading needs"},
        {"cube.obj --size 2048x1024", "a picture of this size"},
        {"cube.obj --size 1024x1024", "cube.obj: drawing needs"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("old.png", "old");
        assert_int_equal(render("%s -o old.png --threads 2 --max-memory 6", cases[i][0]), 1);
        assert_contains(text_of("stderr"), cases[i][1]);
        assert_contains(text_of("stderr"), "6 MB (--max-memory)");
        assert_string_equal(text_of("old.png"), "old");
        assert_int_equal(render("%s -o old.png --threads 2 --max-memory 64", cases[i][0]), 0);
    }
    assert_int_equal(render("cube.obj a.obj cube.obj --threads 2 --max-memory 6" SMALL), 1);
    assert_string_equal(text_of("stdout"), "cube-render.png\ncube-render-2.png\n");
}

static double json_number(const char *key) {
    assert_contains(text_of("stdout"), key);
    return strtod(strstr(text_of("stdout"), key) + strlen(key) + strlen("\": "), NULL);
}

static void bench_prints_json_and_writes_only_what_o_names(void **state) {
    (void)state;
    assert_int_equal(render("cube.obj --bench 3 --simd scalar --threads 2" SMALL), 0);
    assert_true(json_number("triangles") == 12 && json_number("threads") == 2);
    assert_true(json_number("load_ms") > 0 && json_number("frame_ms") > 0);
    assert_contains(text_of("stdout"), "\"simd\": \"scalar\"");
    assert_int_equal(count_files("."), FILES_AT_START);
    assert_int_equal(render("cube.obj --bench 3 -o a.png" SMALL), 0);
    assert_int_equal(render("cube.obj -o b.png" SMALL), 0);
    assert_true(same_pixels("a.png", "b.png"));
}

#ifndef _WIN32
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_full_disk_exits_1_and_leaves_the_old_picture(void **state) {
    (void)state;
    static const char *const outputs[] = {"old.png", "old.svg", "- >piped"};
    write_text("old.png", "old");
    write_text("old.svg", "old");
    for (size_t i = 0; i < COUNT(outputs); i++) {
        char command[4096];
        (void)snprintf(command, sizeof command,
                       "ulimit -f 1; %s %s --size 96x96 >stdout 2>stderr -o %s", command_start(),
                       LIGHTHOUSE, outputs[i]);
        assert_int_equal(run_shell(command), 1);
        assert_contains(text_of("stderr"), "File too large");
    }
    assert_string_equal(text_of("old.png"), "old");
    assert_string_equal(text_of("old.svg"), "old");
    assert_int_equal(count_files("."), FILES_AT_START + 3);
}

/* The signal is sent when the first of a great many frames has been written. */
static int status_after_signal(int number, const char *format) {
    char command[4096], line[64];
    (void)snprintf(command, sizeof command,
                   "echo $$; exec %s cube.obj --out-dir out --turntable 100000 --format %s" SMALL,
                   command_start(), format);
    (void)signal(number, SIG_DFL);
    FILE *printed = popen(command, "r");
    assert_non_null(fgets(line, sizeof line, printed));
    const pid_t process = (pid_t)strtol(line, NULL, 10);
    assert_true(process > 1 && fgets(line, sizeof line, printed) && kill(process, number) == 0);
    return pclose(printed);
}

static void a_signal_ends_the_run_and_leaves_no_temporary_file(void **state) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < 2 * COUNT(numbers); i++) {
        const int status = status_after_signal(numbers[i / 2], i % 2 ? "svg" : "png");
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == numbers[i / 2]);
        assert_int_equal(run_shell("rm out/cube-render-*"), 0);
        assert_int_equal(count_files("out"), 0);
    }
}

static void control_characters_in_arguments_reach_no_terminal(void **state) {
    (void)state;
    write_text("a\x1B[2J\xFF.obj", TRIANGLE);
    static const char *const cases[] = {"cube.obj", "--info", "--hide '\x1B'", "'--\x1B'"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        (void)render("'a\x1B[2J\xFF.obj' %s" SMALL, cases[i]);
        assert_true(strlen(text_of("stdout")) + strlen(text_of("stderr")) > 0);
        assert_null(strpbrk(text_of("stdout"), "\x1B\xFF"));
        assert_null(strpbrk(text_of("stderr"), "\x1B\xFF"));
    }
}
#endif

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(wrong_usage_exits_2_and_names_the_cause),
        scratch_test(help_and_version_need_no_model),
        cube_test(a_failure_exits_1_and_leaves_the_old_picture),
        cube_test(a_batch_goes_on_past_a_bad_file_and_keeps_namesakes_apart),
        cube_test(strict_fails_a_model_for_any_warning_and_writes_nothing_for_it),
        cube_test(standard_output_gets_the_picture_and_nothing_else),
        scratch_test(names_may_be_any_unicode),
        cube_test(info_prints_json_and_draws_nothing),
        cube_test(info_needs_no_memory_for_a_textures_pixels),
        cube_test(max_memory_bounds_each_step_and_is_named),
        cube_test(bench_prints_json_and_writes_only_what_o_names),
#ifndef _WIN32
        cube_test(a_full_disk_exits_1_and_leaves_the_old_picture),
        cube_test(a_signal_ends_the_run_and_leaves_no_temporary_file),
        cube_test(control_characters_in_arguments_reach_no_terminal),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
