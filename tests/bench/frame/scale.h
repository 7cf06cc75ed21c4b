/* The sections of the parts "scale", "engineering" and "processes". */
#ifndef BENCH_SCALE_H
#define BENCH_SCALE_H

#include "scenes.h"

#include <string.h>

/* A section's name, in place of a scene's, runs only that. */
static inline bool is_wanted(const settings *setup, const char *section) {
    return !setup->only || strcmp(setup->only, section) == 0;
}

/* scale.c. Starts the peer, once, on as many threads as the contender has. */
void start_peer_like(const contender *ours);

/* crowds.c */
void report_crowds(const settings *setup);
/* The boxes of a crowd, as parts with a material each, in NAME.obj and NAME.mtl. */
void write_crowd(const char *folder, const char *name, uint32_t count);

/* targets.c */
void report_targets(const settings *setup, const r3d_mesh *spot);

#endif
