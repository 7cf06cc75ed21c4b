/* What r3d-render needs of the operating system. Paths are UTF-8. */
#ifndef RENDER_SYSTEM_H
#define RENDER_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Sets up signals and the console, which is put back as it was on exit. */
void system_start(void);

/* Milliseconds on a steady clock. */
double system_now_ms(void);

bool system_is_terminal(FILE *stream);

/* The same for all paths and links that lead to one file. */
typedef struct file_identity {
    uint64_t device, number;
} file_identity;

/* Returns false unless `path` leads to a regular file. Safe on any thread. */
bool system_identify(const char *path, file_identity *identity);

/* Whether the last name in `path` is a symbolic link, even one that leads nowhere. */
bool system_is_link(const char *path);

/* Stand on either side of a call that puts a file in place, so that Ctrl+C does not end the
 * process half way through that. */
void system_begin_saving(void);
void system_end_saving(void);

/* Makes one folder. Returns 0, also if something has the name already, or an errno. */
int system_make_folder(const char *path);

#endif
