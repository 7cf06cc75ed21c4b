#include "scratch.h"

#include "base/output.h"

static r3d_error error;

static r3d_status save(const char *path, const char *text) {
    r3d_heap heap = {0};
    r3d_output *output = r3d_output_open(&heap, path, &error);
    if (output)
        (void)r3d_output_write(output, text, strlen(text));
    const r3d_status status = output ? r3d_output_commit(output, &error) : error.code;
    assert_int_equal(heap.used, 0);
    return status;
}

static void a_file_is_made_and_then_replaced(void **state) {
    (void)state;
    const char *name = "sm\xC3\xB6rg\xC3\xA5s \xE6\xA8\xA1.txt";
    assert_int_equal(save(name, "the first, longer text"), R3D_OK);
    assert_int_equal(save(name, "second"), R3D_OK);
    assert_string_equal(text_of(name), "second");
    assert_int_equal(count_files("."), 1);
}

static void saved_bytes_replace_the_file_and_a_failure_keeps_it(void **state) {
    write_text("a", "old");
    allocation_counter counter = {.fail_at = 1};
    const r3d_allocator allocator = counting_allocator(&counter);
    assert_int_equal(r3d_file_save("a", "new", 3, allocator, NULL), R3D_ERROR_MEMORY);
    assert_int_equal(r3d_file_save("a", NULL, 3, allocator, &error), R3D_ERROR_ARGUMENT);
    assert_int_equal(r3d_file_save(NULL, "new", 3, allocator, &error), R3D_ERROR_ARGUMENT);
    assert_int_equal(r3d_file_save("missing/a", "new", 3, allocator, &error), R3D_ERROR_FILE);
    assert_contains(error.message, "missing/a");
    assert_string_equal(text_of("a"), "old");
    assert_int_equal(r3d_file_save("a", "newer", 3, allocator, &error), R3D_OK);
    assert_string_equal(text_of("a"), "new");
    assert_int_equal(count_files("."), 1);
    assert_int_equal(counter.bytes, 0);
}

static void the_old_file_stays_until_the_commit_and_after_a_discard(void **state) {
    (void)state;
    write_text("a", "old");
    r3d_heap heap = {0};
    r3d_output *first = r3d_output_open(&heap, "a", &error);
    r3d_output *second = r3d_output_open(&heap, "a", &error);
    assert_true(r3d_output_write(first, "one", 3) && r3d_output_write(second, "two", 3));
    assert_string_equal(text_of("a"), "old");
    r3d_output_discard(first);
    assert_string_equal(text_of("a"), "old");
    assert_int_equal(r3d_output_commit(second, &error), R3D_OK);
    assert_string_equal(text_of("a"), "two");
    assert_int_equal(count_files("."), 1);
    assert_int_equal(heap.used, 0);
}

static void a_missing_folder_a_folder_and_no_name_are_errors(void **state) {
    (void)state;
    assert_int_equal(save("missing/a", "text"), R3D_ERROR_FILE);
    assert_contains(error.message, "missing/a");
    make_folder("folder");
    assert_int_equal(save("folder", "text"), R3D_ERROR_FILE);
    assert_int_equal(save("", "text"), R3D_ERROR_FILE);
    assert_int_equal(count_files("."), 1);
    assert_int_equal(count_files("folder"), 0);
}

static void the_longest_name_can_be_written(void **state) {
    (void)state;
#ifdef _WIN32
    enum { LONGEST = 100 }; /* the whole path must stay below 260 */
#else
    enum { LONGEST = 255 };
#endif
    char name[LONGEST + 1] = "";
    memset(name, 'n', LONGEST);
    assert_int_equal(save(name, "text"), R3D_OK);
    assert_string_equal(text_of(name), "text");
}

#ifdef _WIN32
static void a_device_is_written_directly(void **state) {
    (void)state;
    assert_int_equal(save("NUL", "text"), R3D_OK);
    assert_int_equal(count_files("."), 0);
}
#else
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_write_that_runs_out_of_room_keeps_the_old_file(void **state) {
    (void)state;
    write_text("a", "old");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
    const r3d_status status = save("a", "more than four bytes");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(status, R3D_ERROR_FILE);
    assert_contains(error.message, "too large");
    assert_string_equal(text_of("a"), "old");
    assert_int_equal(count_files("."), 1);
}

static void permissions_are_kept_and_a_new_file_follows_the_umask(void **state) {
    (void)state;
    const mode_t before = umask(027);
    assert_int_equal(save("a", "old"), R3D_OK);
    assert_int_equal(mode_of("a") & 0777, 0640);
    assert_int_equal(chmod("a", 0606), 0);
    assert_int_equal(save("a", "new"), R3D_OK);
    assert_int_equal(mode_of("a") & 0777, 0606);
    umask(before);
}

static void a_write_protected_file_is_replaced_only_by_root(void **state) {
    (void)state;
    write_text("a", "old");
    assert_int_equal(chmod("a", 0444), 0);
    const bool root = geteuid() == 0;
    assert_int_equal(save("a", "new"), root ? R3D_OK : R3D_ERROR_FILE);
    assert_string_equal(text_of("a"), root ? "new" : "old");
}

static void links_are_followed_and_stay_links(void **state) {
    (void)state;
    make_folder("folder");
    assert_int_equal(symlink("folder/second", "first") | symlink("end", "folder/second"), 0);
    assert_int_equal(save("first", "made"), R3D_OK);
    assert_string_equal(text_of("folder/end"), "made");
    assert_int_equal(save("first", "replaced"), R3D_OK);
    assert_string_equal(text_of("folder/end"), "replaced");
    assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));

    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(save("loop", "text"), R3D_ERROR_FILE);
    assert_true(S_ISLNK(mode_of("loop")));
}

/* A pipe of the test's own stands for devices, which a fault here would replace. */
static void a_pipe_is_written_directly(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_int_equal(save("pipe", "text"), R3D_OK);
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 4);
    assert_string_equal(text, "text");
    assert_true(S_ISFIFO(mode_of("pipe")));
    close(reader);
}

static void an_open_descriptor_is_appended_to_not_replaced(void **state) {
    (void)state;
    write_text("log", "before ");
    const int file = open("log", O_WRONLY | O_APPEND);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", file);
    assert_int_equal(save(path, "text"), R3D_OK);
    assert_int_equal(write(file, " after", 6), 6);
    close(file);
    assert_string_equal(text_of("log"), "before text after");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_is_made_and_then_replaced),
        scratch_test(saved_bytes_replace_the_file_and_a_failure_keeps_it),
        scratch_test(the_old_file_stays_until_the_commit_and_after_a_discard),
        scratch_test(a_missing_folder_a_folder_and_no_name_are_errors),
        scratch_test(the_longest_name_can_be_written),
#ifdef _WIN32
        scratch_test(a_device_is_written_directly),
#else
        scratch_test(a_write_that_runs_out_of_room_keeps_the_old_file),
        scratch_test(permissions_are_kept_and_a_new_file_follows_the_umask),
        scratch_test(a_write_protected_file_is_replaced_only_by_root),
        scratch_test(links_are_followed_and_stay_links),
        scratch_test(a_pipe_is_written_directly),
        scratch_test(an_open_descriptor_is_appended_to_not_replaced),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
