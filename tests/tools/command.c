#include "command.h"

static char start[2048];

void command_init(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("give the path of r3d-render\n", stderr);
        exit(2);
    }
#ifdef _WIN32
    const char *wrapper = NULL;
    char *path = _fullpath(NULL, argv[1], 0);
#else
    const char *wrapper = getenv("MESON_EXE_WRAPPER");
    char *path = realpath(argv[1], NULL);
#endif
    (void)snprintf(start, sizeof start, "%s%s\"%s\"", wrapper ? wrapper : "", wrapper ? " " : "",
                   path ? path : argv[1]);
    free(path);
}

const char *command_start(void) { return start; }

int render(const char *format, ...) {
    char words[1024], command[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    (void)snprintf(command, sizeof command, "%s %s >stdout 2>stderr", start, words);
    const int status = run_shell(command);
    /* A sanitizer's exit status is also 1. */
    const char *said = text_of("stderr");
    if (strstr(said, "Sanitizer") || strstr(said, "runtime error"))
        fail_msg("%s\n%s", words, said);
    return status;
}

int cube_enter(void **state) {
    const int failure = scratch_enter(state);
    write_text("cube.mtl", "newmtl red\nKd 1 0 0\nnewmtl cyan\nKd 0 1 1\n"
                           "newmtl green\nKd 0 1 0\nnewmtl magenta\nKd 1 0 1\n"
                           "newmtl blue\nKd 0 0 1\nnewmtl yellow\nKd 1 1 0\n");
    write_text("cube.obj", "mtllib cube.mtl\n"
                           "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\n"
                           "v -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
                           "g +x\nusemtl red\nf 2 4 8 6\ng -x\nusemtl cyan\nf 1 5 7 3\n"
                           "g +y\nusemtl green\nf 3 7 8 4\ng -y\nusemtl magenta\nf 1 2 6 5\n"
                           "g +z\nusemtl blue\nf 5 6 8 7\ng -z\nusemtl yellow\nf 1 3 4 2\n");
    return failure;
}

void write_triangle(const char *name, const char *statements) {
    char path[256], text[1024];
    const char *slash = strrchr(name, '/');
    (void)snprintf(path, sizeof path, "%s.mtl", name);
    (void)snprintf(text, sizeof text, "newmtl m\n%s\n", statements);
    write_text(path, text);
    (void)snprintf(path, sizeof path, "%s.obj", name);
    (void)snprintf(text, sizeof text,
                   "mtllib %s.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n"
                   "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n",
                   slash ? slash + 1 : name);
    write_text(path, text);
}

uint32_t color_in(const char *path, double x, double y) {
    const picture image = read_png(path);
    const uint32_t pixel = pixel_at(&image, (int)(x * image.width), (int)(y * image.height));
    free(image.rgba);
    return pixel >> 8;
}

bool same_pixels(const char *first, const char *second) {
    const picture a = read_png(first), b = read_png(second);
    const bool same = a.width == b.width && a.height == b.height &&
                      memcmp(a.rgba, b.rgba, (size_t)a.width * a.height * 4) == 0;
    free(a.rgba);
    free(b.rgba);
    return same;
}
