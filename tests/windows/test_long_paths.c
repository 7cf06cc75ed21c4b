/* Paths past 260 characters. Wine takes them in any form, so the calls here refuse what Windows
 * would. They also make the share \\server\share of the test's own folder. */
#include "../../examples/programs/render/system.h"
#include "tools/command.h"
#include "watch.h"

#include <errno.h>
#include <windows.h>

enum { LONGEST = 2048 };
typedef wchar_t wide_text[LONGEST];

/* What Wine is to open; empty, which fails, where Windows would not find the file. */
static const wchar_t *as_windows(const wchar_t *path, wide_text buffer) {
    static const wchar_t share[] = L"\\\\?\\UNC\\server\\share";
    wide_text full;
    if (wcsncmp(path, L"\\\\?\\", 4) != 0)
        return GetFullPathNameW(path, LONGEST, full, NULL) < MAX_PATH && full[0] != L'\\' ? path
                                                                                          : L"";
    if (wcschr(path, L'/') || wcsstr(path, L"\\.\\") || wcsstr(path, L"\\..\\"))
        return L"";
    if (wcsncmp(path, share, wcslen(share)) != 0)
        return path[5] == L':' ? path : L"";
    GetCurrentDirectoryW(LONGEST, full);
    (void)swprintf(buffer, LONGEST, L"\\\\?\\%ls%ls", full, path + wcslen(share));
    return buffer;
}

#define CHECKED(path) as_windows(path, (wide_text){0})

WATCH(HANDLE, CreateFileW,
      (const wchar_t *path, DWORD access, DWORD sharing, SECURITY_ATTRIBUTES *security, DWORD how,
       DWORD flags, HANDLE like)) {
    return __real___imp_CreateFileW(CHECKED(path), access, sharing, security, how, flags, like);
}
WATCH(DWORD, GetFileAttributesW, (const wchar_t *path)) {
    return __real___imp_GetFileAttributesW(CHECKED(path));
}
WATCH(BOOL, DeleteFileW, (const wchar_t *path)) { return __real___imp_DeleteFileW(CHECKED(path)); }
WATCH(BOOL, MoveFileExW, (const wchar_t *from, const wchar_t *to, DWORD flags)) {
    return __real___imp_MoveFileExW(CHECKED(from), CHECKED(to), flags);
}
WATCH(BOOL, ReplaceFileW,
      (const wchar_t *old, const wchar_t *replacement, const wchar_t *backup, DWORD flags,
       void *exclude, void *reserved)) {
    return __real___imp_ReplaceFileW(CHECKED(old), CHECKED(replacement), CHECKED(backup), flags,
                                     exclude, reserved);
}
WATCH(int, _wmkdir, (const wchar_t *path)) { return __real___imp__wmkdir(CHECKED(path)); }

/* Every file that is found is made out to be a symbolic link, which Wine cannot make. */
WATCH(HANDLE, FindFirstFileW, (const wchar_t *path, WIN32_FIND_DATAW *found)) {
    HANDLE search = __real___imp_FindFirstFileW(CHECKED(path), found);
    found->dwFileAttributes |= FILE_ATTRIBUTE_REPARSE_POINT;
    found->dwReserved0 = IO_REPARSE_TAG_SYMLINK;
    return search;
}

#define TEN "0123456789"
#define NAME TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define DEEP NAME "/" NAME "/" NAME

enum { SPELLINGS = 7 };

/* One of the ways to name something in the test's folder, in a buffer that the next call reuses. */
static const char *spelled(int way, const char *name) {
    static char path[LONGEST];
    char here[MAX_PATH];
    GetCurrentDirectoryA(sizeof here, here);
    const char *const starts[SPELLINGS][2] = {{"", "."},
                                              {"", "missing\\.."},
                                              {"", here},
                                              {"", here + 2},
                                              {"\\\\?\\", here},
                                              {"", "//server/share"},
                                              {"", "\\\\?\\UNC\\server\\share"}};
    (void)snprintf(path, sizeof path, "%s%s/%s", starts[way][0], starts[way][1], name);
    return path;
}

static void make_deep_folder(int way) {
    assert_int_equal(system_make_folder(spelled(way, NAME)), 0);
    assert_int_equal(system_make_folder(spelled(way, NAME "/" NAME)), 0);
    assert_int_equal(system_make_folder(spelled(way, DEEP)), 0);
}

/* This fails if anything else is left in it. */
static void remove_deep_folder(const wchar_t *only_file) {
    assert_true(__real___imp_DeleteFileW(only_file));
    assert_true(RemoveDirectoryW(L"" DEEP));
    assert_true(RemoveDirectoryW(L"" NAME "/" NAME));
    assert_true(RemoveDirectoryW(L"" NAME));
}

static void save(const char *path, const char *text) {
    r3d_error error;
    if (r3d_file_save(path, text, strlen(text), (r3d_allocator){0}, &error) != R3D_OK)
        fail_msg("%s", error.message);
}

static void a_long_path_is_made_written_and_replaced_however_it_is_spelled(void **state) {
    for (int way = 0; way < SPELLINGS; way++) {
        make_deep_folder(way);
        save(spelled(way, DEEP "/a.txt"), "old");
        assert_string_equal(text_of(DEEP "/a.txt"), "old");
        save(spelled(way, DEEP "/a.txt"), "new");
        assert_string_equal(text_of(DEEP "/a.txt"), "new");
        remove_deep_folder(L"" DEEP "/a.txt");
    }
}

static void a_short_path_is_written_though_its_temporary_file_has_a_long_one(void **state) {
    char path[MAX_PATH] = "";
    const size_t length = MAX_PATH - 1 - GetCurrentDirectoryA(0, NULL) - strlen("/a");
    memset(path, 'n', length);
    assert_int_equal(system_make_folder(path), 0);
    memcpy(path + length, "/a", sizeof "/a");
    save(path, "text");
    assert_string_equal(text_of(path), "text");
    assert_true(DeleteFileA(path));
}

static void a_file_and_a_link_are_known_by_every_long_spelling(void **state) {
    make_deep_folder(0);
    write_text(DEEP "/a.txt", "text");
    file_identity first, other;
    assert_true(system_identify(DEEP "/a.txt", &first));
    for (int way = 0; way < SPELLINGS; way++) {
        assert_true(system_identify(spelled(way, DEEP "/a.txt"), &other));
        assert_memory_equal(&other, &first, sizeof first);
        assert_true(system_is_link(spelled(way, DEEP "/a.txt")));
        assert_false(system_identify(spelled(way, DEEP "/b.txt"), &other));
    }
    remove_deep_folder(L"" DEEP "/a.txt");
}

static void an_empty_path_or_one_past_what_windows_takes_is_an_error(void **state) {
    static char path[40000];
    for (size_t length = 0; length < sizeof path; length += 32760) {
        memset(path, 'n', length);
        assert_int_equal(r3d_file_save(path, "a", 1, (r3d_allocator){0}, NULL), R3D_ERROR_FILE);
        assert_int_not_equal(system_make_folder(path), 0);
    }
    assert_int_equal(count_files("."), 0);
}

/* The program itself runs with Wine's own calls. */
static void r3d_render_makes_a_long_folder_and_spares_a_model_in_it(void **state) {
    assert_int_equal(render("cube.obj --format svg --out-dir " DEEP SMALL), 0);
    assert_contains(text_of(DEEP "/cube-render.svg"), "<svg");
    assert_true(__real___imp_DeleteFileW(L"" DEEP "/cube-render.svg"));
    write_text(DEEP "/a.obj", TRIANGLE);
    assert_int_equal(render(DEEP "/a.obj --format png -o " DEEP "/a.obj" SMALL), 1);
    assert_contains(text_of("stderr"), "it is a model");
    assert_string_equal(text_of(DEEP "/a.obj"), TRIANGLE);
    remove_deep_folder(L"" DEEP "/a.obj");
}

int main(int argc, char **argv) {
    command_init(argc, argv);
    const struct CMUnitTest tests[] = {
        scratch_test(a_long_path_is_made_written_and_replaced_however_it_is_spelled),
        scratch_test(a_short_path_is_written_though_its_temporary_file_has_a_long_one),
        scratch_test(a_file_and_a_link_are_known_by_every_long_spelling),
        scratch_test(an_empty_path_or_one_past_what_windows_takes_is_an_error),
        cube_test(r3d_render_makes_a_long_folder_and_spares_a_model_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
