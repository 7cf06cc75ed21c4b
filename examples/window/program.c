#include "program.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#else
#include <sys/stat.h>
#endif

r3d_status program_save(r3d_renderer *renderer, const r3d_scene *scene, uint32_t width,
                        uint32_t height, const char *path, r3d_error *error) {
    r3d_backend *memory =
        r3d_memory_backend(&(r3d_memory_desc){.width = width, .height = height}, error);
    r3d_status status = memory ? r3d_render(renderer, scene, memory, error) : error->code;
    if (!status)
        status = r3d_memory_save_png(memory, path, error);
    r3d_backend_destroy(memory);
    return status;
}

/* A link that leads nowhere takes a name too: saving would follow it. */
static bool is_taken(const char *name) {
#ifdef _WIN32
    return GetFileAttributesA(name) != INVALID_FILE_ATTRIBUTES;
#else
    struct stat facts;
    return lstat(name, &facts) == 0;
#endif
}

file_name program_unused_name(const char *stem) {
    file_name name;
    unsigned number = 0;
    do
        snprintf(name.text, sizeof name.text, "%s-%u.png", stem, ++number);
    while (is_taken(name.text));
    return name;
}

#ifdef _WIN32
/* A windowed program has no console of its own, but may have been started from one. */
static void borrow_console(void) {
    const bool has_out = GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) != FILE_TYPE_UNKNOWN;
    const bool has_err = GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN;
    if (has_out && has_err)
        return;
    if (AttachConsole(ATTACH_PARENT_PROCESS)) {
        (void)(has_out || freopen("CONOUT$", "w", stdout));
        (void)(has_err || freopen("CONOUT$", "w", stderr));
    }
}

int main(void) {
    borrow_console();
    int argc = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    /* The pointers, then the text. A UTF-16 unit takes at most three bytes. */
    int room = 3 * lstrlenW(GetCommandLineW()) + argc;
    char **argv = wide ? calloc(1, ((size_t)argc + 1) * sizeof *argv + (size_t)room) : NULL;
    if (!argv)
        return 1;
    char *text = (char *)(argv + argc + 1);
    for (int i = 0; i < argc; i++) {
        const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, text, room, NULL, NULL);
        argv[i] = text;
        text += size;
        room -= size;
    }
    LocalFree(wide);
    const int status = program_main(argc, argv);
    free(argv);
    return status;
}
#else
int main(int argc, char **argv) { return program_main(argc, argv); }
#endif
