/* What r3d-render says: messages on stderr, results on stdout. */
#ifndef RENDER_PRINT_H
#define RENDER_PRINT_H

#include "programs/options.h"

#include <r3d/r3d.h>

#include <stdio.h>

/* Writes text of any length, with '?' for control characters and invalid UTF-8, and then `after` as
 * it is. */
void print_text(FILE *stream, const char *text, const char *after);

/* "r3d-render: SUBJECT: MESSAGE" on stderr. The subject may be NULL. */
void print_message(const char *subject, const char *message);
/* The parts, materials or variants, on stderr, as the answer to an unknown name. */
void print_known_names(const r3d_mesh_info *info, name_kind kind);

/* One line of JSON each. */
void print_info(const char *model, const r3d_mesh_info *info);
void print_bench(const char *model, const r3d_mesh_info *info, double load_ms, double frame_ms,
                 const r3d_stats *stats);

#endif
