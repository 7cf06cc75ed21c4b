/* What the stages that turn one list of batches into another work with. */
#ifndef R3D_LOWER_PASS_H
#define R3D_LOWER_PASS_H

#include "lower/list.h"

typedef struct r3d_pass {
    r3d_target target;
    bool perspective;
    const r3d_view *view; /* NULL while the frame is prepared */
    uint32_t max_pieces;
    r3d_jobs *jobs;
    r3d_arena *arena;    /* everything that a stage allocates comes from here */
    r3d_cursor *cursors; /* one for each worker */
} r3d_pass;

static inline bool r3d_can_hide_lines(uint32_t can) {
    return can & R3D_CAN_HIDE_LINES && can & R3D_CAN_LINES;
}

/* Whether the target can sample all of a textured paint's images. */
static inline bool r3d_can_sample(uint32_t can, const r3d_paint *paint) {
    return can & R3D_CAN_TEXTURE && (!paint->mask || can & R3D_CAN_MASK);
}

#endif
