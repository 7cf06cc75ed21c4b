#include "scratch.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb_image.h>

#ifdef _WIN32
#include <windows.h>

static const wchar_t *wide(const char *text) {
    static wchar_t buffer[4096];
    assert_true(MultiByteToWideChar(CP_UTF8, 0, text, -1, buffer, COUNT(buffer)));
    return buffer;
}

static FILE *open_file(const char *path, bool to_write) {
    return _wfopen(wide(path), to_write ? L"wb" : L"rb");
}

void make_folder(const char *path) { assert_true(CreateDirectoryW(wide(path), NULL)); }

int run_shell(const char *command) {
    /* cmd.exe takes off one pair of quotes. */
    char quoted[4096];
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", command);
    return _wsystem(wide(quoted));
}

#define REMOVE_TREE "rmdir /s /q"
#else
#include <sys/wait.h>

static FILE *open_file(const char *path, bool to_write) {
    return fopen(path, to_write ? "wb" : "rb");
}

void make_folder(const char *path) { assert_int_equal(mkdir(path, 0777), 0); }

int run_shell(const char *command) {
    const int status = system(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#define REMOVE_TREE "rm -rf"
#endif

static char scratch[64];

static void remove_scratch(void) {
    char command[128];
    (void)snprintf(command, sizeof command, REMOVE_TREE " %s", scratch);
    if (access(scratch, F_OK) == 0)
        (void)run_shell(command);
}

/* Windows keeps a folder that a lingering process stands in, so a name that is taken is passed. */
int scratch_enter(void **state) {
    (void)state;
    int number = 0;
    do
        (void)snprintf(scratch, sizeof scratch, "scratch-%ld-%d", (long)getpid(), number++);
    while (access(scratch, F_OK) == 0);
    make_folder(scratch);
    return chdir(scratch);
}

int scratch_leave(void **state) {
    (void)state;
    const int failure = chdir("..");
    remove_scratch();
    return failure;
}

void write_text(const char *path, const char *text) {
    FILE *file = open_file(path, true);
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

const char *text_of(const char *path) {
    static char text[1 << 16];
    FILE *file = open_file(path, false);
    if (!file)
        return NULL;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    return text;
}

int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return count;
}

picture decode_png(const void *bytes, size_t size) {
    picture image;
    image.rgba =
        stbi_load_from_memory(bytes, (int)size, &image.width, &image.height, &image.channels, 4);
    assert_non_null(image.rgba);
    return image;
}

picture read_png(const char *path) {
    FILE *file = open_file(path, false);
    if (!file)
        fail_msg("%s was not written", path);
    picture image;
    image.rgba = stbi_load_from_file(file, &image.width, &image.height, &image.channels, 4);
    (void)fclose(file);
    assert_non_null(image.rgba);
    return image;
}

uint32_t pixel_at(const picture *image, int x, int y) {
    const uint8_t *p = image->rgba + 4 * ((size_t)y * image->width + x);
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}
