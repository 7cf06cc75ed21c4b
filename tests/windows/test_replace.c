/* Putting a file in place when Windows fails half way, or the process ends. */
#include "spy.h"
#include "tools/scratch.h"

#include <process.h>

static r3d_error error;

static r3d_status save(void) {
    r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = 4, .height = 4}, NULL);
    const r3d_status status = r3d_memory_save_png(backend, "a.png", &error);
    r3d_backend_destroy(backend);
    return status;
}

static r3d_status save_over_old(DWORD replace_error, int failing_moves) {
    write_text("a.png", "old");
    spy_start();
    spy.replace_error = replace_error;
    spy.failing_moves = failing_moves;
    return save();
}

static const DWORD errors[] = {ERROR_UNABLE_TO_REMOVE_REPLACED, ERROR_UNABLE_TO_MOVE_REPLACEMENT,
                               ERROR_UNABLE_TO_MOVE_REPLACEMENT_2, ERROR_SHARING_VIOLATION};

static void a_rename_stands_in_for_a_failed_replacement(void **state) {
    for (size_t i = 0; i < COUNT(errors); i++) {
        assert_int_equal(save_over_old(errors[i], 0), R3D_OK);
        free(read_png("a.png").rgba);
        assert_int_equal(count_files("."), 1);
    }
}

static void the_old_file_stays_when_the_rename_fails_too(void **state) {
    for (size_t i = 0; i < COUNT(errors); i++) {
        assert_int_equal(save_over_old(errors[i], 1), R3D_ERROR_FILE);
        assert_contains(error.message, "a.png");
        assert_non_null(text_of("a.png"));
        assert_string_equal(text_of("a.png"), "old");
        assert_int_equal(count_files("."), 1);
    }
}

static void an_old_file_that_cannot_be_put_back_is_kept_and_named(void **state) {
    assert_int_equal(save_over_old(ERROR_UNABLE_TO_MOVE_REPLACEMENT_2, 2), R3D_ERROR_FILE);
    char new_name[64], old_name[64];
    assert_contains(error.message, "the new file");
    assert_int_equal(sscanf(strstr(error.message, "the new file"),
                            "the new file is beside it as %63[^,], and the old one as %63s",
                            new_name, old_name),
                     2);
    /* Later writes leave both alone. */
    assert_int_equal(save_over_old(0, 0), R3D_OK);
    assert_true(DeleteFileA("a.png"));
    free(read_png(new_name).rgba);
    assert_true(DeleteFileA(new_name));
    assert_int_equal(save_over_old(0, 0), R3D_OK);
    assert_string_equal(text_of(old_name), "old");
}

enum { KILLED = 70 };
static char program[MAX_PATH];

static void a_process_that_is_ended_while_it_writes_leaves_only_the_old_file(void **state) {
    write_text("a.png", "old");
    assert_int_equal(_spawnl(_P_WAIT, program, "test_replace", "child", NULL), KILLED);
    assert_string_equal(text_of("a.png"), "old");
    assert_int_equal(count_files("."), 1);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        spy.exit_after_write = KILLED;
        return (int)save();
    }
    GetModuleFileNameA(NULL, program, sizeof program);
    const struct CMUnitTest tests[] = {
        scratch_test(a_rename_stands_in_for_a_failed_replacement),
        scratch_test(the_old_file_stays_when_the_rename_fails_too),
        scratch_test(an_old_file_that_cannot_be_put_back_is_kept_and_named),
        scratch_test(a_process_that_is_ended_while_it_writes_leaves_only_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
