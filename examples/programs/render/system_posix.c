#include "system.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void system_start(void) {
    /* A closed pipe or a limit on file size is then a failed write, which is reported and tidied
     * up after. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

double system_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

bool system_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

bool system_identify(const char *path, file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *identity = (file_identity){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

bool system_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* The library holds signals back by itself, for just as long as it must. */
void system_begin_saving(void) {}
void system_end_saving(void) {}

int system_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}
