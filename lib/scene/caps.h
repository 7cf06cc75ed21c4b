/* The faces that close a solid where it is cut. */
#ifndef R3D_SCENE_CAPS_H
#define R3D_SCENE_CAPS_H

#include "scene/slice.h"

typedef struct r3d_cap {
    struct r3d_cap *next;
    r3d_slice_run run;
    double area;
} r3d_cap;

/* Returns a list of the caps of one shell, in memory from `cursor`. Each has the material of most
 * of its outline, and the mean of its vertices' colours. If memory runs out, the arena is marked.
 */
r3d_cap *r3d_cap_shell(const r3d_mesh *mesh, const r3d_segment *const *segments, uint32_t count,
                       const r3d_knife *knife, r3d_cursor *cursor, r3d_cursor scratch);

#endif
