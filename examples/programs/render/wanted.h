/* The materials, parts and variant that the flags name, and which models have them. */
#ifndef RENDER_WANTED_H
#define RENDER_WANTED_H

#include "programs/options.h"

typedef struct wanted_name {
    name_kind kind;
    const char *text; /* not terminated */
    size_t length;
    bool found; /* in some model */
} wanted_name;

typedef struct wanted_names {
    wanted_name *names;
    uint32_t count;
    bool searched; /* a model has been */
} wanted_names;

/* Returns false if memory ran out. Call wanted_close whatever the result. */
bool wanted_open(wanted_names *wanted, const program_options *options);
void wanted_close(wanted_names *wanted);

/* For a run's only model: prints an error for a name that it lacks, with those that it has, and
 * returns false. */
bool wanted_require(const wanted_names *wanted, const char *model, const r3d_mesh *mesh);

/* For a model of a batch: prints a warning for each name that it lacks, and returns how many. */
uint32_t wanted_search(wanted_names *wanted, const char *model, const r3d_mesh *mesh);
/* After a batch: prints an error for each name that no model had, and returns false if any. */
bool wanted_all_found(const wanted_names *wanted);

#endif
