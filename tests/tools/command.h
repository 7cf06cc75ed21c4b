/* Runs r3d-render as a user would. */
#ifndef TESTS_TOOLS_COMMAND_H
#define TESTS_TOOLS_COMMAND_H

#include "scratch.h"

#define LIGHTHOUSE "\"" SOURCE_DIR "/examples/models/lighthouse/lighthouse.obj\""
#define SMALL " --size 32x32 "
#define TRIANGLE "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n"

enum {
    RED = 0xFF0000,
    GREEN = 0x00FF00,
    BLUE = 0x0000FF,
    CYAN = 0x00FFFF,
    MAGENTA = 0xFF00FF,
    YELLOW = 0xFFFF00
};

/* The program's path, from the test's own arguments. */
void command_init(int argc, char **argv);
/* How a shell starts it. */
const char *command_start(void);

/* Returns the exit status, and leaves what was printed in the files "stdout" and "stderr". */
int render(const char *format, ...) R3D_PRINTF(1, 2);

/* A scratch test that finds cube.obj and cube.mtl. The cube spans -1 to 1. Its faces are the parts
 * +x, -x, +y, -y, +z and -z, in the materials red, cyan, green, magenta, blue and yellow. */
#define cube_test(test) cmocka_unit_test_setup_teardown(test, cube_enter, scratch_leave)
int cube_enter(void **state);

/* Writes NAME.obj and NAME.mtl: a triangle that faces +z, in a material of these statements. */
void write_triangle(const char *name, const char *statements);

/* As 0xRRGGBB, at these shares of a picture's width and height. */
uint32_t color_in(const char *path, double x, double y);
bool same_pixels(const char *first, const char *second);

#endif
