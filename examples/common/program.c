#include "program.h"

#ifdef _WIN32
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* A windowed program has no console of its own, but may have been started from one. */
static void borrow_console(void) {
    const bool has_out = GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) != FILE_TYPE_UNKNOWN;
    const bool has_err = GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN;
    if (!(has_out && has_err) && AttachConsole(ATTACH_PARENT_PROCESS)) {
        (void)(has_out || freopen("CONOUT$", "w", stdout));
        (void)(has_err || freopen("CONOUT$", "w", stderr));
    }
}

/* The caller frees the result. NULL on failure. */
static char *to_utf8(const wchar_t *wide) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = size > 0 ? malloc((size_t)size) : NULL;
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int program_run(int argc, native_char **argv, int (*run)(int count, char *const *words)) {
    borrow_console();
    char **words = calloc((size_t)argc + 1, sizeof *words);
    int count = 0, status = 1;
    while (words && count + 1 < argc && (words[count] = to_utf8(argv[count + 1])) != NULL)
        count++;
    if (words && count + 1 >= argc)
        status = run(count, words);
    else
        (void)fputs("out of memory\n", stderr);
    for (int i = 0; i < count; i++)
        free(words[i]);
    free(words);
    return status;
}
#else
int program_run(int argc, native_char **argv, int (*run)(int count, char *const *words)) {
    return argc > 0 ? run(argc - 1, argv + 1) : run(0, argv);
}
#endif
