/* Files for the tests of what r3d writes. Paths are UTF-8. */
#ifndef TESTS_TOOLS_SCRATCH_H
#define TESTS_TOOLS_SCRATCH_H

#include "support/support.h"

/* A test that runs in an empty folder of its own, which is removed afterwards. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

void make_folder(const char *path);
void write_text(const char *path, const char *text);
/* In a buffer that the next call reuses; NULL if there is no such file. */
const char *text_of(const char *path);
/* Hidden ones included. */
int count_files(const char *folder);

/* Runs a command line in the system's shell, and returns its exit status. */
int run_shell(const char *command);

typedef struct picture {
    int width, height, channels; /* the channels of the file; `rgba` always has four */
    uint8_t *rgba;               /* the caller frees it */
} picture;

/* These read a JPEG too. */
picture decode_png(const void *bytes, size_t size);
picture read_png(const char *path);
/* As 0xRRGGBBAA. */
uint32_t pixel_at(const picture *image, int x, int y);

#endif
