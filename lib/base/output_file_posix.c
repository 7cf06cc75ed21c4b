/* The temporary file has no name until it is whole, so it goes with the process however that ends.
 * While it must have one (at the end, or throughout where O_TMPFILE is lacking), signals wait. */
#include "base/output_file.h"

#include "base/output_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAME_TRIES = 100 };

struct r3d_output_file {
    int descriptor;
    int failure; /* the first errno */
    sigset_t held;
    bool replaces;
    struct stat old;          /* of the file that it replaces */
    char target[PATH_MAX];    /* the path, past its links */
    char temporary[PATH_MAX]; /* empty while there is no such name */
    char unnamed[32];         /* where /proc shows an unnamed file; else empty */
};

size_t r3d_output_file_size(void) { return sizeof(r3d_output_file); }

static r3d_status report(int failure, r3d_error *error) {
    return failure ? r3d_error_set(error, R3D_ERROR_FILE, "%s", strerror(failure)) : R3D_OK;
}

/* Replaces the last name in `path`, or all of it if `name` is absolute. Returns an errno. */
static int replace_name(char path[PATH_MAX], const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    const size_t kept = slash ? (size_t)(slash - path) + 1 : 0, size = strlen(name) + 1;
    if (kept + size > PATH_MAX)
        return ENAMETOOLONG;
    memcpy(path + kept, name, size);
    return 0;
}

/* /dev/stdout may lead to a regular file, but it stands for a descriptor that is already open. */
static bool is_descriptor(const char *path) {
    struct stat entry, descriptors;
    return lstat(path, &entry) == 0 && stat("/dev/fd", &descriptors) == 0 &&
           entry.st_dev == descriptors.st_dev;
}

/* realpath would not do, because the last link may point to a file that is yet to be made. */
static int follow_links(char path[PATH_MAX]) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(path, next, sizeof next - 1);
        if (length < 0 || is_descriptor(path))
            return 0;
        next[length] = '\0';
        const int failure = replace_name(path, next);
        if (failure)
            return failure;
    }
    return ELOOP;
}

/* Only root may give a file away, and some file systems have no owners or modes at all. */
static void inherit(int file, const struct stat *old) {
    const bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const mode_t others = old->st_mode & S_IRWXO;
    const mode_t group = same_group ? old->st_mode & S_IRWXG : (mode_t)(others << 3);
    (void)fchmod(file, (old->st_mode & S_IRWXU) | group | others);
}

static int open_directly(r3d_output_file *file, const char *path, int flags) {
    file->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | flags);
    return file->descriptor < 0 ? errno : 0;
}

static int create(r3d_output_file *file, const char *path, int flags) {
    file->descriptor = open(path, O_CLOEXEC | flags, file->replaces ? 0600 : 0666);
    if (file->descriptor < 0)
        return errno;
    if (file->replaces)
        inherit(file->descriptor, &file->old);
    return 0;
}

static int create_named(r3d_output_file *file) {
    return create(file, file->temporary, O_WRONLY | O_CREAT | O_EXCL);
}

static bool create_unnamed(r3d_output_file *file) {
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    memcpy(folder, file->target, PATH_MAX);
    if (replace_name(folder, ".") || create(file, folder, O_RDWR | O_TMPFILE))
        return false;
    (void)snprintf(file->unnamed, sizeof file->unnamed, "/proc/self/fd/%d", file->descriptor);
#endif
    return file->unnamed[0];
}

static int link_unnamed(r3d_output_file *file) {
    return linkat(AT_FDCWD, file->unnamed, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) ? errno
                                                                                         : 0;
}

/* Has `make` try temporary names beside the target, until one is free. */
static int take_name(r3d_output_file *file, int (*make)(r3d_output_file *file)) {
    r3d_signals_hold(&file->held);
    int failure = EEXIST;
    for (int i = 0; i < MAX_NAME_TRIES && failure == EEXIST; i++) {
        char name[64];
        /* The address tells apart the threads of a process. */
        (void)snprintf(name, sizeof name, ".r3d-%ld-%x-%d.tmp", (long)getpid(),
                       (unsigned)((uintptr_t)file >> 4 & 0xFFFFFF), i);
        memcpy(file->temporary, file->target, PATH_MAX);
        failure = replace_name(file->temporary, name);
        if (!failure)
            failure = make(file);
    }
    if (failure)
        file->temporary[0] = '\0';
    return failure;
}

static int open_file(r3d_output_file *file, const char *path) {
    file->replaces = stat(path, &file->old) == 0;
    if (!file->replaces && (errno != ENOENT || !path[0]))
        return errno;
    if (file->replaces && !S_ISREG(file->old.st_mode))
        return open_directly(file, path, 0);

    int failure = replace_name(file->target, path);
    if (!failure)
        failure = follow_links(file->target);
    if (failure)
        return failure;
    if (file->replaces && is_descriptor(file->target))
        return open_directly(file, path, O_APPEND);
    /* Renaming would replace even a write-protected file. */
    if (file->replaces && faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0)
        return errno;
    return create_unnamed(file) ? 0 : take_name(file, create_named);
}

r3d_status r3d_output_file_open(r3d_output_file *file, const char *path, r3d_error *error) {
    sigemptyset(&file->held);
    const int failure = open_file(file, path);
    if (failure)
        r3d_signals_release(&file->held);
    return report(failure, error);
}

static bool may_go_on(r3d_output_file *file) {
    if (!file->failure && r3d_signals_are_fatal(&file->held))
        file->failure = EINTR;
    return !file->failure;
}

bool r3d_output_file_write(r3d_output_file *file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && may_go_on(file);) {
        const ssize_t count = write(file->descriptor, (const char *)bytes + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            file->failure = ENOSPC;
        else if (errno != EINTR)
            file->failure = errno;
    }
    return !file->failure;
}

/* For a sandbox that forbids links, or has no /proc. */
static void copy_unnamed(r3d_output_file *file) {
    const int unnamed = file->descriptor;
    file->failure = take_name(file, create_named);
    char piece[1 << 14];
    for (off_t done = 0, count = 1; count > 0 && !file->failure; done += count) {
        count = pread(unnamed, piece, sizeof piece, done);
        if (count < 0)
            file->failure = errno;
        else
            (void)r3d_output_file_write(file, piece, (size_t)count);
    }
    if (file->temporary[0])
        (void)close(unnamed);
    else
        file->descriptor = unnamed;
}

r3d_status r3d_output_file_close(r3d_output_file *file, bool keep, r3d_error *error) {
    if (keep && file->unnamed[0] && !file->failure && take_name(file, link_unnamed))
        copy_unnamed(file);
    /* A network file system may report a full disk only now. */
    if (close(file->descriptor) != 0 && !file->failure)
        file->failure = errno;
    if (file->temporary[0]) {
        if (keep && may_go_on(file) && rename(file->temporary, file->target) != 0)
            file->failure = errno;
        if (!keep || file->failure)
            (void)unlink(file->temporary);
    }
    r3d_signals_release(&file->held);
    return report(file->failure, error);
}
