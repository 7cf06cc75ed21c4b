/* r3d-render on many models, which its threads work on side by side. */
#include "command.h"

static char *copy_of(const char *path) {
    const char *text = text_of(path);
    assert_non_null(text);
    return strcpy(must_allocate(strlen(text) + 1, 1), text);
}

static void assert_same_file(const char *first, const char *second) {
    FILE *a = fopen(first, "rb"), *b = fopen(second, "rb");
    assert_true(a && b);
    for (int byte = 0; byte != EOF;)
        assert_int_equal(byte = fgetc(a), fgetc(b));
    (void)fclose(a);
    (void)fclose(b);
}

/* One thread takes one model at a time, and is the reference. Returns the number of pictures. */
static int assert_same_as_on_one_thread(const char *words, int status) {
    static int runs;
    char kept[32];
    (void)snprintf(kept, sizeof kept, "kept%d", runs++);
    make_folder("out");
    assert_int_equal(render("%s --out-dir out --threads 1", words), status);
    char *printed = copy_of("stdout"), *said = copy_of("stderr");
    assert_int_equal(rename("out", kept), 0);
    make_folder("out");
    assert_int_equal(render("%s --out-dir out --threads 3", words), status);
    assert_string_equal(text_of("stdout"), printed);
    assert_string_equal(text_of("stderr"), said);
    const int count = count_files("out");
    assert_int_equal(count, count_files(kept));
    for (char *path = strtok(printed, "\n"); count && path; path = strtok(NULL, "\n")) {
        char other[256];
        (void)snprintf(other, sizeof other, "%s%s", kept, path + strlen("out"));
        assert_same_file(path, other);
        assert_int_equal(remove(path), 0);
    }
    (void)run_shell("rmdir out");
    free(printed);
    free(said);
    return count;
}

static void threads_change_no_message_picture_or_status(void **state) {
    assert_int_equal(render("cube.obj -o wide.png --size 4096x1"), 0);
    write_triangle("large", "map_Kd wide.png");
    write_triangle("warned", "map_Kd gone.png");
    write_text("blank.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n");
    write_text("broken.obj", "v 0 0 0\nf 1 2 3\n");
#define MIXED "cube.obj warned.obj large.obj blank.obj gone.obj cube.obj broken.obj blank.obj" SMALL
    assert_int_equal(assert_same_as_on_one_thread(MIXED, 1), 6);
    assert_contains(text_of("stderr"), "nothing of blank.obj shows");
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--format svg", 1), 6);
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--turntable 3", 1), 18);
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--hide +x", 1), 6);
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--hide +x --strict", 1), 2);
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--strict --turntable 2", 1), 6);
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--max-memory 8", 1), 6);
    assert_int_equal(assert_same_as_on_one_thread(MIXED "--info", 1), 0);
}

#define SIGNS "\"" SOURCE_DIR "/tests/sdk/models/signs.gltf\" "

static void a_model_that_lacks_a_name_is_drawn_and_only_a_name_that_none_has_fails(void **state) {
    write_triangle("a", "Kd 1 0 0");
#define THREE "cube.obj a.obj " SIGNS "--view front --shading unlit" SMALL
    assert_int_equal(render(THREE "--hide +z --material m=00ff00 --variant red"), 0);
    assert_contains(text_of("stderr"), "warning: cube.obj has no material named \"m\"");
    assert_contains(text_of("stderr"), "warning: a.obj has no part named \"+z\"");
    assert_contains(text_of("stderr"), "warning: a.obj has no variant named \"red\"");
    assert_int_equal(color_in("cube-render.png", 0.5, 0.5), YELLOW);
    assert_int_equal(color_in("a-render.png", 0.5, 0.5), GREEN);
    assert_int_equal(assert_same_as_on_one_thread(THREE "--hide +z --hide lid --variant gold", 1),
                     3);
    assert_contains(text_of("stderr"), "no model has a part named \"lid\"");
    assert_contains(text_of("stderr"), "no model has a variant named \"gold\"");
    assert_null(strstr(text_of("stderr"), "no model has a part named \"+z\""));
}

static void write_models(int first, int end, bool broken) {
    for (int i = first; i < end; i++) {
        char name[32], text[128];
        (void)snprintf(name, sizeof name, "m%03d.obj", i);
        (void)snprintf(text, sizeof text, "v 0 0 0\nv 50 0 0\nv %d 99 0\nf 1 2 %d\n", i % 97,
                       3 + broken);
        write_text(name, text);
    }
}

static void a_long_batch_keeps_its_order_past_a_run_of_failures(void **state) {
    write_models(0, 20, false);
    write_models(20, 45, true);
    write_models(45, 160, false);
    assert_int_equal(assert_same_as_on_one_thread("m*.obj --size 8x8 --aa 1", 1), 135);
}

static void a_model_finds_the_picture_that_an_earlier_one_wrote(void **state) {
    write_triangle("b", "Kd 1 1 1\nmap_Kd cube-render.png");
    assert_int_equal(render("cube.obj b.obj --threads 2 --size 512x512 --view front "
                            "--shading unlit"),
                     0);
    assert_null(strstr(text_of("stderr"), "warning"));
    assert_int_equal(color_in("b-render.png", 0.5, 0.5), BLUE);
}

#ifndef _WIN32
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The last picture's name is a pipe that nobody reads, so the batch cannot end by itself. */
static void a_signal_ends_a_batch_and_leaves_only_whole_pictures(void **state) {
    write_models(0, 100, false);
    make_folder("out");
    assert_int_equal(mkfifo("out/m099-render.png", 0600), 0);
    char command[4096];
    (void)snprintf(command, sizeof command,
                   "echo $$; exec %s m*.obj --out-dir out --threads 4 --size 8x8 2>stderr",
                   command_start());
    FILE *printed = popen(command, "r");
    char process[32], path[64];
    assert_true(fgets(process, sizeof process, printed) && fgets(path, sizeof path, printed));
    assert_int_equal(kill((pid_t)strtol(process, NULL, 10), SIGTERM), 0);
    const int status = pclose(printed);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    for (int i = 0; i < count_files("out") - 1; i++) {
        (void)snprintf(path, sizeof path, "out/m%03d-render.png", i);
        free(read_png(path).rgba);
    }
}
#endif

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        cube_test(threads_change_no_message_picture_or_status),
        cube_test(a_model_that_lacks_a_name_is_drawn_and_only_a_name_that_none_has_fails),
        scratch_test(a_long_batch_keeps_its_order_past_a_run_of_failures),
        cube_test(a_model_finds_the_picture_that_an_earlier_one_wrote),
#ifndef _WIN32
        scratch_test(a_signal_ends_a_batch_and_leaves_only_whole_pictures),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
