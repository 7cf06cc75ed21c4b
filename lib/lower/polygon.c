#include "lower/polygon.h"

r3d_bounds r3d_polygon_bounds(r3d_polygon polygon) {
    r3d_bounds bounds = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < polygon.count; i++) {
        const double x = polygon.at[i].x, y = polygon.at[i].y;
        bounds.x = r3d_range_join(bounds.x, (r3d_range){x, x});
        bounds.y = r3d_range_join(bounds.y, (r3d_range){y, y});
    }
    return bounds;
}

double r3d_polygon_area(r3d_polygon polygon) {
    const r3d_corner *at = polygon.at;
    double twice = 0;
    for (uint32_t i = 2; i < polygon.count; i++)
        twice += (at[i - 1].x - at[0].x) * (at[i].y - at[0].y) -
                 (at[i].x - at[0].x) * (at[i - 1].y - at[0].y);
    return twice / 2;
}

r3d_corner r3d_polygon_center(r3d_polygon polygon) {
    double x = 0, y = 0;
    for (uint32_t i = 0; i < polygon.count; i++) {
        x += polygon.at[i].x;
        y += polygon.at[i].y;
    }
    return (r3d_corner){x / polygon.count, y / polygon.count, R3D_NO_SEAM};
}

/* The line of a cut, and the seam that its edge gets. */
typedef struct cutting_line {
    r3d_plane side;
    uint32_t seam;
} cutting_line;

INLINE double inward(const void *line, const void *corner) {
    const r3d_corner *at = corner;
    return r3d_plane_at(((const cutting_line *)line)->side, at->x, at->y);
}

INLINE void cut(const void *line, void *made, const void *from, const void *to, double before,
                double after) {
    const r3d_corner *a = from, *b = to;
    const uint32_t seam = before > 0 ? ((const cutting_line *)line)->seam : a->seam;
    const double t = before / (before - after);
    *(r3d_corner *)made =
        after == 0 ? (r3d_corner){b->x, b->y, seam}
                   : (r3d_corner){a->x + (b->x - a->x) * t, a->y + (b->y - a->y) * t, seam};
}

r3d_polygon r3d_polygon_clip(r3d_polygon polygon, r3d_plane side, uint32_t seam, r3d_corner *room) {
    if (polygon.count < 3)
        return (r3d_polygon){room, 0};
    return (r3d_polygon){room, r3d_clip_polygon(polygon.at, polygon.count, sizeof *room,
                                                &(cutting_line){side, seam}, inward, cut, room,
                                                R3D_MAX_CORNERS)};
}

r3d_polygon r3d_polygon_trim(r3d_polygon polygon, r3d_plane side, r3d_clip_room *room) {
    const r3d_range range = r3d_polygon_range(polygon, side);
    if (range.low >= 0)
        return polygon;
    if (range.high <= 0)
        return (r3d_polygon){polygon.at, 0};
    return r3d_polygon_clip(polygon, side, R3D_NO_SEAM, room->at[polygon.at == room->at[0]]);
}

r3d_polygon r3d_polygon_within(r3d_polygon polygon, r3d_polygon window, double margin,
                               r3d_clip_room *room) {
    for (uint32_t i = 0, last = window.count - 1; i < window.count && polygon.count; last = i++) {
        const r3d_plane side =
            r3d_edge_plane(window.at[last].x, window.at[last].y, window.at[i].x, window.at[i].y);
        /* The direction of a very short edge is mostly rounding. */
        if (r3d_plane_slope(side) > 1.0 / 16)
            polygon = r3d_polygon_trim(polygon, r3d_plane_grow(side, margin), room);
    }
    return polygon;
}

r3d_polygon r3d_polygon_rectangle(r3d_bounds bounds, r3d_corner *room) {
    room[0] = (r3d_corner){bounds.x.low, bounds.y.low, R3D_NO_SEAM};
    room[1] = (r3d_corner){bounds.x.high, bounds.y.low, R3D_NO_SEAM};
    room[2] = (r3d_corner){bounds.x.high, bounds.y.high, R3D_NO_SEAM};
    room[3] = (r3d_corner){bounds.x.low, bounds.y.high, R3D_NO_SEAM};
    return (r3d_polygon){room, 4};
}
