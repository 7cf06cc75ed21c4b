#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *refusal(const struct stat *status) {
    if (S_ISREG(status->st_mode))
        return NULL;
    return S_ISDIR(status->st_mode) ? "it is a folder" : "it is not a regular file";
}

const char *r3d_file_open(r3d_file *file, const char *path) {
    /* Merely opening a device can set it off, so look first; and again after, in case of a swap. */
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (refusal(&status))
        return refusal(&status);
    const int handle = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (handle < 0)
        return strerror(errno);
    const char *failure = fstat(handle, &status) == 0 ? refusal(&status) : strerror(errno);
    if (failure)
        (void)close(handle);
    else
        *file = (r3d_file){handle, (uint64_t)status.st_size};
    return failure;
}

const char *r3d_file_read(const r3d_file *file, uint64_t offset, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread((int)file->handle, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return "it shrank while it was read";
        if (count < 0 && errno != EINTR)
            return strerror(errno);
        done += count > 0 ? (size_t)count : 0;
    }
    return NULL;
}

void r3d_file_close(r3d_file *file) { (void)close((int)file->handle); }

bool r3d_file_real_path(const char *path, r3d_path *real) {
    return realpath(path, real->text) != NULL; /* no system's PATH_MAX is larger */
}

void r3d_file_list(const char *folder, bool (*visit)(void *user, const char *name, bool is_folder),
                   void *user) {
    DIR *stream = opendir(folder);
    if (!stream)
        return;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        struct stat status;
        const bool is_folder =
            entry->d_type == DT_UNKNOWN
                ? fstatat(dirfd(stream), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                      S_ISDIR(status.st_mode)
                : entry->d_type == DT_DIR;
        if (!visit(user, entry->d_name, is_folder))
            break;
    }
    (void)closedir(stream);
}

size_t r3d_file_trusted_length(const char *path, const char *known) {
    return path[0] == '/' && path[1] != '/' ? r3d_path_shared_length(path, known) : 0;
}

bool r3d_file_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool r3d_file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

size_t r3d_text_from_utf16(void *units, size_t count, char *utf8) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
    if ((intptr_t)converter == -1)
        return SIZE_MAX;
    char *from = units, *to = utf8;
    size_t left = 2 * count, room = 3 * count;
    const size_t result = iconv(converter, &from, &left, &to, &room);
    (void)iconv_close(converter);
    return result == SIZE_MAX ? SIZE_MAX : (size_t)(to - utf8);
}
