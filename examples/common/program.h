/* A program's entry point, with arguments in UTF-8 on Windows too. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include <stddef.h>

#ifdef _WIN32
#define PROGRAM_MAIN wmain
typedef wchar_t native_char;
#else
#define PROGRAM_MAIN main
typedef char native_char;
#endif

/* Each program defines this, as a call to program_run. */
int PROGRAM_MAIN(int argc, native_char **argv);

/* Calls `run` with the words after the program's name, which end with NULL. Returns its result. */
int program_run(int argc, native_char **argv, int (*run)(int count, char *const *words));

#endif
