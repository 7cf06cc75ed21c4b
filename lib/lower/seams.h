/* Mending what cutting would crack. A new corner moves off its line when it is snapped, so every
 * polygon with an edge along that line must bend through it too, cut or not. */
#ifndef R3D_LOWER_SEAMS_H
#define R3D_LOWER_SEAMS_H

#include "lower/edges.h"
#include "lower/bsp.h"

typedef struct r3d_seams {
    r3d_edges edges;     /* the triangles' own edges that were cut */
    uint32_t first_edge; /* seams of those edges are numbered from here, after the cuts */
    r3d_keyed *marks;    /* the new corners, by seam and then along it */
    uint32_t count;
} r3d_seams;

/* Returns false if memory ran out. */
bool r3d_seams_make(r3d_seams *seams, const r3d_bsp *bsp);

/* Whether any edge of a whole triangle was cut in a neighbour. */
bool r3d_seams_touch(const r3d_seams *seams, const r3d_shape *shape);

static inline r3d_point r3d_corner_snap(r3d_corner corner) {
    return (r3d_point){(int32_t)(corner.x + 0.5), (int32_t)(corner.y + 0.5)};
}

/* The corners that lie strictly between the ends of one edge, in order. */
typedef struct r3d_t_junctions {
    const r3d_keyed *next;
    uint32_t count;
    int32_t step;
} r3d_t_junctions;

r3d_t_junctions r3d_seams_along(const r3d_seams *seams, const r3d_shape *shape, r3d_corner from,
                                r3d_corner to);
/* Takes the next, of which there must be one. */
r3d_point r3d_t_junctions_take(r3d_t_junctions *junctions);

#endif
