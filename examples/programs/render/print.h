/* What r3d-render says: messages on stderr, results on stdout. */
#ifndef RENDER_PRINT_H
#define RENDER_PRINT_H

#include <r3d/r3d.h>

#include <stdio.h>

/* Writes text of any length, with '?' for control characters and invalid UTF-8. */
void print_text(FILE *stream, const char *text);

/* "r3d-render: SUBJECT: MESSAGE" on stderr. The subject may be NULL. */
void print_message(const char *subject, const char *message);
/* On stderr, as the answer to an unknown name. */
void print_known_materials(const r3d_mesh_info *info);
void print_known_parts(const r3d_mesh_info *info);

/* One line of JSON each. */
void print_info(const char *model, const r3d_mesh_info *info);
void print_bench(const char *model, const r3d_mesh_info *info, double load_ms, double frame_ms,
                 const r3d_stats *stats);

/* A bar on stderr, if that is a terminal, which appears once a load has taken a while. */
typedef struct progress_bar {
    double start_ms;
    int percent; /* as shown, or -1 */
    bool on_terminal;
} progress_bar;

progress_bar progress_start(void);
/* For r3d_load_options.progress, with the bar as `user`. */
bool progress_update(void *user, float fraction);
void progress_finish(const progress_bar *bar);

#endif
