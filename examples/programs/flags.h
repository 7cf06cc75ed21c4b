/* The command lines of r3d-render and r3d-view, which share one table of flags. */
#ifndef PROGRAMS_FLAGS_H
#define PROGRAMS_FLAGS_H

#include "options.h"

/* r3d-render takes every flag and at least one model; r3d-view some flags, and at most one. */
typedef enum flag_set { FOR_RENDER, FOR_VIEW } flag_set;

/* Reads the words after the program's name. Returns R3D_ERROR_ARGUMENT for wrong usage. Call
 * flags_free whatever the result. */
r3d_status flags_parse(program_options *options, flag_set set, int count, char *const *words,
                       r3d_error *error);
void flags_free(program_options *options);

void flags_print_help(flag_set set);

#endif
