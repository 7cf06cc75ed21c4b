/* A signal in the middle of writing a picture. The linker's --wrap stands between the library and
 * the system, to raise it at a chosen call and to take features away. */
#include "scratch.h"

#include <r3d/svg.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum lack { LACKS_NOTHING, LACKS_TMPFILE, LACKS_LINKS, LACK_COUNT } lack;

static struct {
    lack lacks;
    int signal, calls_left; /* it is raised after that many calls */
    int calls;
} plan;

static void count_call(void) {
    const int before = errno;
    plan.calls++;
    if (--plan.calls_left == 0)
        (void)raise(plan.signal);
    errno = before;
}

int __real_open64(const char *path, int flags, mode_t mode);
int __wrap_open64(const char *path, int flags, mode_t mode) {
    const bool refused = plan.lacks == LACKS_TMPFILE && (flags & O_TMPFILE) == O_TMPFILE;
    errno = EOPNOTSUPP;
    const int result = refused ? -1 : __real_open64(path, flags, mode);
    count_call();
    return result;
}

int __real_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags);
int __wrap_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    errno = EPERM;
    const int result =
        plan.lacks == LACKS_LINKS ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
    count_call();
    return result;
}

enum { WROTE_ON = 70 };
static bool is_doomed;

ssize_t __real_write(int file, const void *bytes, size_t size);
ssize_t __wrap_write(int file, const void *bytes, size_t size) {
    if (is_doomed && plan.calls_left <= 0)
        _exit(WROTE_ON);
    const ssize_t result = __real_write(file, bytes, size);
    count_call();
    return result;
}

static const char *const paths[] = {"a.png", "a.svg"};

/* Enough dots for an SVG of several writes. */
static r3d_status save(const char *path) {
    static float dots[3 * 1000];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT(dots); i++)
        dots[i] = (float)random_in(&seed, -1, 1);
    const r3d_mesh_section section = {.index_count = COUNT(dots) / 3, .corners = 1};
    r3d_mesh *mesh = r3d_mesh_create(&(r3d_mesh_desc){.vertex_count = COUNT(dots) / 3,
                                                      .positions = dots,
                                                      .section_count = 1,
                                                      .sections = &section,
                                                      .threads.count = 1},
                                     NULL);
    const r3d_scene scene = {.objects = &(r3d_object){.mesh = mesh},
                             .object_count = 1,
                             .camera.eye.z = 6,
                             .order = R3D_ORDER_FAST};
    r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.threads.count = 1}, NULL);
    const bool png = path == paths[0];
    r3d_backend *backend =
        png ? r3d_memory_backend(&(r3d_memory_desc){.width = 64, .height = 64}, NULL)
            : r3d_svg_backend(&(r3d_svg_desc){.width = 64, .height = 64, .path = path}, NULL);
    plan.calls = 0;
    r3d_status status = r3d_render(renderer, &scene, backend, NULL);
    if (png && !status)
        status = r3d_memory_save_png(backend, path, NULL);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
    return status;
}

static int count_calls(const char *path, lack lacks) {
    plan.lacks = lacks;
    plan.calls_left = 0;
    assert_int_equal(save(path), R3D_OK);
    assert_true(plan.calls >= 3);
    return plan.calls;
}

static void check_death_at_each_call(lack lacks, int number, int calls_spared) {
    for (size_t i = 0; i < COUNT(paths); i++) {
        const int calls = count_calls(paths[i], lacks);
        write_text(paths[i], "old");
        for (int call = 1; call <= calls - calls_spared; call++) {
            const pid_t child = fork();
            if (child == 0) {
                (void)signal(number, SIG_DFL);
                plan.signal = number;
                plan.calls_left = call;
                is_doomed = true;
                _exit((int)save(paths[i]));
            }
            int status = 0;
            assert_int_equal(waitpid(child, &status, 0), child);
            assert_int_equal(status, number);
            assert_string_equal(text_of(paths[i]), "old");
            assert_int_equal(count_files("."), 1);
        }
        assert_int_equal(remove(paths[i]), 0);
    }
}

static void check_signals(lack lacks) {
    check_death_at_each_call(lacks, SIGINT, 0);
    check_death_at_each_call(lacks, SIGTERM, 0);
    check_death_at_each_call(lacks, SIGHUP, 0);
}

static void a_signal_ends_the_process_and_leaves_only_the_old_file(void **state) {
    check_signals(LACKS_NOTHING);
}

static void a_signal_leaves_nothing_where_there_are_no_unnamed_files(void **state) {
    check_signals(LACKS_TMPFILE);
}

static void a_signal_leaves_nothing_where_links_are_forbidden(void **state) {
    check_signals(LACKS_LINKS);
}

static void even_sigkill_leaves_nothing_of_an_unfinished_file(void **state) {
    const int probe = __real_open64(".", O_RDWR | O_TMPFILE, 0600);
    if (probe < 0) {
        print_message("skipped: this file system has no unnamed files\n");
        skip();
    }
    close(probe);
    check_death_at_each_call(LACKS_NOTHING, SIGKILL, 1);
}

static void each_way_writes_the_same_bytes_and_keeps_permissions(void **state) {
    count_calls(paths[1], LACKS_NOTHING);
    assert_int_equal(rename(paths[1], "first"), 0);
    for (int lacks = 0; lacks < LACK_COUNT; lacks++) {
        struct stat status;
        write_text(paths[1], "old");
        assert_int_equal(chmod(paths[1], 0604), 0);
        count_calls(paths[1], (lack)lacks);
        assert_int_equal(run_shell("cmp first a.svg"), 0);
        assert_true(stat(paths[1], &status) == 0 && (status.st_mode & 0777) == 0604);
        assert_int_equal(count_files("."), 2);
    }
}

static volatile sig_atomic_t handled;
static void handle(int number) { handled = number; }

static void a_signal_that_the_host_handles_ignores_or_blocks_stops_nothing(void **state) {
    sigset_t term, now;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    (void)signal(SIGINT, handle);
    (void)signal(SIGHUP, SIG_IGN);
    pthread_sigmask(SIG_BLOCK, &term, NULL);
    static const int numbers[] = {SIGINT, SIGHUP, SIGTERM};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        plan.lacks = LACKS_TMPFILE;
        plan.signal = numbers[i];
        plan.calls_left = 3;
        assert_int_equal(save(paths[0]), R3D_OK);
    }
    assert_int_equal(handled, SIGINT);
    assert_int_equal(save("missing/a.svg"), R3D_ERROR_FILE);
    pthread_sigmask(SIG_BLOCK, NULL, &now);
    assert_true(sigismember(&now, SIGTERM) && !sigismember(&now, SIGINT));
    int waiting = 0;
    assert_true(sigwait(&term, &waiting) == 0 && waiting == SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &term, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_signal_ends_the_process_and_leaves_only_the_old_file),
        scratch_test(a_signal_leaves_nothing_where_there_are_no_unnamed_files),
        scratch_test(a_signal_leaves_nothing_where_links_are_forbidden),
        scratch_test(even_sigkill_leaves_nothing_of_an_unfinished_file),
        scratch_test(each_way_writes_the_same_bytes_and_keeps_permissions),
        scratch_test(a_signal_that_the_host_handles_ignores_or_blocks_stops_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
