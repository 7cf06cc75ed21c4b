/* Convex polygons on screen. Coordinates are in units of 1/256 pixel, so snapped ones are whole. */
#ifndef R3D_LOWER_POLYGON_H
#define R3D_LOWER_POLYGON_H

#include "lower/clipper.h"

enum { R3D_UNITS = 256, R3D_MAX_CORNERS = 64 };

/* The function a x + b y + c: a depth, or the side of a line. */
typedef struct r3d_plane {
    double a, b, c;
} r3d_plane;

static inline double r3d_plane_at(r3d_plane plane, double x, double y) {
    return plane.a * x + plane.b * y + plane.c;
}
static inline r3d_plane r3d_plane_flip(r3d_plane plane) {
    return (r3d_plane){-plane.a, -plane.b, -plane.c};
}
static inline r3d_plane r3d_plane_sub(r3d_plane a, r3d_plane b) {
    return (r3d_plane){a.a - b.a, a.b - b.b, a.c - b.c};
}
/* The most that it changes over a step of one unit along both axes. */
static inline double r3d_plane_slope(r3d_plane plane) { return fabs(plane.a) + fabs(plane.b); }
/* Widens the positive side by `distance`. */
static inline r3d_plane r3d_plane_grow(r3d_plane plane, double distance) {
    plane.c += distance * r3d_plane_slope(plane);
    return plane;
}
/* Positive inside a clockwise polygon with this edge. Exact for whole coordinates. */
static inline r3d_plane r3d_edge_plane(double x0, double y0, double x1, double y1) {
    return (r3d_plane){y0 - y1, x1 - x0, (y1 - y0) * x0 - (x1 - x0) * y0};
}

/* What an edge lies on: 0 to 2 are the edges of its own triangle. Cuts count up in twos from
 * R3D_FIRST_CUT, plus 1 if they are nearer upright than level. */
enum { R3D_NO_SEAM = 3, R3D_FIRST_CUT = 4 };

typedef struct r3d_corner {
    double x, y;
    uint32_t seam; /* of the edge to the next corner */
} r3d_corner;

/* Clockwise. With fewer than three corners it is empty. */
typedef struct r3d_polygon {
    r3d_corner *at;
    uint32_t count;
} r3d_polygon;

static inline r3d_range r3d_range_join(r3d_range a, r3d_range b) {
    return (r3d_range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

static inline r3d_range r3d_polygon_range(r3d_polygon polygon, r3d_plane plane) {
    r3d_range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < polygon.count; i++) {
        const double value = r3d_plane_at(plane, polygon.at[i].x, polygon.at[i].y);
        range = r3d_range_join(range, (r3d_range){value, value});
    }
    return range;
}

typedef struct r3d_bounds {
    r3d_range x, y;
} r3d_bounds;

r3d_bounds r3d_polygon_bounds(r3d_polygon polygon);
double r3d_polygon_area(r3d_polygon polygon);
/* The mean of the corners. */
r3d_corner r3d_polygon_center(r3d_polygon polygon);

/* The part where `side` is positive, written to `room`, which holds R3D_MAX_CORNERS. The new edge
 * gets `seam`. The flipped plane gives the rest, with the very same new corners. */
r3d_polygon r3d_polygon_clip(r3d_polygon polygon, r3d_plane side, uint32_t seam, r3d_corner *room);

/* Two polygons' worth of room, for one clip after another. */
typedef struct r3d_clip_room {
    r3d_corner at[2][R3D_MAX_CORNERS];
} r3d_clip_room;

/* As r3d_polygon_clip, for a polygon that may itself lie in `room`, and may be the result. */
r3d_polygon r3d_polygon_trim(r3d_polygon polygon, r3d_plane side, r3d_clip_room *room);
/* The part within `margin` units, along each axis, of `window`; the margin may be negative. */
r3d_polygon r3d_polygon_within(r3d_polygon polygon, r3d_polygon window, double margin,
                               r3d_clip_room *room);
/* Written to `room`, which holds four corners. */
r3d_polygon r3d_polygon_rectangle(r3d_bounds bounds, r3d_corner *room);

#endif
