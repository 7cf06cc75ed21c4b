/* What a scene's section planes leave of its objects. Drawing and picking both go by it. */
#ifndef R3D_SCENE_SECTION_H
#define R3D_SCENE_SECTION_H

#include "scene/slice.h"

/* A node that a plane may touch, and what is drawn in its place. */
typedef struct r3d_cut {
    const r3d_object *object;
    const r3d_node *node;
    const r3d_topology *topology; /* NULL if the mesh has no triangles */
    r3d_slice_run *runs;
    uint32_t run_count;
} r3d_cut;

/* In the order of the objects and their nodes. Zeroed, it is empty. */
typedef struct r3d_cuts {
    r3d_cut *items;
    size_t count, run_count;
} r3d_cuts;

typedef struct r3d_cutter {
    const r3d_scene *scene;
    r3d_jobs *jobs;
    r3d_cursor *cursors;   /* one for each worker, into the arena that the results lie in */
    r3d_cursor *scratches; /* the cutter's own; NULL at first */
} r3d_cutter;

bool r3d_node_is_cut(const r3d_scene *scene, const r3d_object *object, const r3d_node *node);

/* These return false if memory ran out. */

/* For a cut that is zeroed but for its object and node. */
bool r3d_cut_node(r3d_cutter *cutter, r3d_cut *cut);
bool r3d_cut_scene(r3d_cutter *cutter, r3d_cuts *cuts);

#endif
