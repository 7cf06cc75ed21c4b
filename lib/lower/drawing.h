/* Line art: the stretches of lines that faces leave visible, and those that they hide. */
#ifndef R3D_LOWER_DRAWING_H
#define R3D_LOWER_DRAWING_H

#include "lower/pass.h"

typedef struct r3d_drawing {
    /* Opaque faces up to `first_line`, then edges up to `end_edges`, then other strokes. */
    r3d_batches batches;
    uint32_t first_line, end_edges;
    bool keeps_visible, dashes_hidden; /* the second is only of the edges */
} r3d_drawing;

/* Returns polylines that need no faces and no ordering, and are nearer than all else. Nothing in
 * them is drawn twice. If memory runs out, the arena is marked. */
r3d_list r3d_trace_drawing(const r3d_pass *pass, const r3d_drawing *drawing);

#endif
