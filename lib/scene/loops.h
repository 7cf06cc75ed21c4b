/* From the segments in which a plane meets one shell to the outlines of its caps. */
#ifndef R3D_SCENE_LOOPS_H
#define R3D_SCENE_LOOPS_H

#include "scene/slice.h"

typedef struct r3d_loop_corner {
    double at[2]; /* in the plane */
    float position[3];
    uint32_t next;
} r3d_loop_corner;

typedef struct r3d_loop {
    uint32_t first, count; /* of the corners that it had before any bridge */
    double area;           /* twice that; below 0 for a hole */
    r3d_segment most;      /* one of the instance that has most of it, with its mean colour */
    bool is_bridged;       /* it is a hole, and has become part of another's outline */
} r3d_loop;

/* Each bridge ends on a side, at a new corner. That is rounded, so a sliver fills the crack. */
typedef struct r3d_loops {
    r3d_loop_corner *corners;
    r3d_loop *loops;
    uint32_t (*slivers)[3];
    uint32_t corner_count, loop_count, sliver_count;
} r3d_loops;

/* Chains the segments into loops, and closes small gaps in them. Returns false if memory ran out.
 */
bool r3d_find_loops(r3d_loops *loops, const r3d_segment *const *segments, uint32_t count,
                    const r3d_knife *knife, r3d_cursor *scratch);

#endif
