/* Cuts a polygon of any shape into triangles. */
#ifndef R3D_MESH_EARS_H
#define R3D_MESH_EARS_H

#include "r3d/base.h"

typedef struct r3d_ear_corner {
    double at[2]; /* in the polygon's plane, where it runs counter-clockwise; may be NaN */
    /* The rest is working memory. */
    bool has_edge; /* the side to the next corner is an edge of the polygon */
    bool gone, queued, blocks;
    uint32_t previous, next, later, node;
} r3d_ear_corner;

/* A corner that may lie inside an ear, and the k-d tree of others below it. */
typedef struct r3d_ear_node {
    double at[2], low[2], high[2];
    uint32_t corner, live;
} r3d_ear_node;

typedef struct r3d_ear {
    uint32_t corners[3];
    uint8_t edges; /* a bit for each side that is an edge of the polygon */
} r3d_ear;

/* Writes count - 2 ears. `nodes` has room for `count`. Returns false if the polygon is so tangled
 * that the time would be out of all proportion. */
bool r3d_clip_ears(r3d_ear_corner *corners, uint32_t count, r3d_ear_node *nodes, r3d_ear *ears);

#endif
