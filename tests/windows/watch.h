/* Stands in for a function that is imported from a DLL, through the linker's --wrap=__imp_NAME. */
#ifndef TESTS_WINDOWS_WATCH_H
#define TESTS_WINDOWS_WATCH_H

/* The body follows. The real function is __real___imp_NAME. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a list */
#define WATCH(result, name, parameters)                                                            \
    extern result(WINAPI *__real___imp_##name) parameters;                                         \
    static result WINAPI watch_##name parameters;                                                  \
    result(WINAPI *__wrap___imp_##name) parameters = watch_##name;                                 \
    static result WINAPI watch_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
