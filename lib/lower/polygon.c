#include "lower/polygon.h"

r3d_bounds r3d_polygon_bounds(r3d_polygon polygon) {
    r3d_bounds bounds = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < polygon.count; i++) {
        const double x = polygon.at[i].x, y = polygon.at[i].y;
        bounds.x.low = x < bounds.x.low ? x : bounds.x.low;
        bounds.x.high = x > bounds.x.high ? x : bounds.x.high;
        bounds.y.low = y < bounds.y.low ? y : bounds.y.low;
        bounds.y.high = y > bounds.y.high ? y : bounds.y.high;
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

r3d_corner r3d_polygon_centre(r3d_polygon polygon) {
    double x = 0, y = 0;
    for (uint32_t i = 0; i < polygon.count; i++) {
        x += polygon.at[i].x;
        y += polygon.at[i].y;
    }
    return (r3d_corner){x / polygon.count, y / polygon.count, R3D_NO_SEAM};
}

static r3d_corner crossing(const r3d_corner *from, const r3d_corner *to, double t, uint32_t seam) {
    return (r3d_corner){from->x + (to->x - from->x) * t, from->y + (to->y - from->y) * t, seam};
}

r3d_polygon r3d_polygon_clip(r3d_polygon polygon, r3d_plane side, uint32_t seam, r3d_corner *room) {
    if (polygon.count < 3)
        return (r3d_polygon){room, 0};
    uint32_t count = 0;
    const r3d_corner *from = &polygon.at[polygon.count - 1];
    double before = r3d_plane_at(side, from->x, from->y);
    for (uint32_t i = 0; i < polygon.count && count + 2 <= R3D_MAX_CORNERS; i++) {
        const r3d_corner *to = &polygon.at[i];
        const double after = r3d_plane_at(side, to->x, to->y);
        if (before > 0)
            room[count++] = *from;
        if ((before > 0) != (after > 0))
            room[count++] = after == 0 ? (r3d_corner){to->x, to->y, seam}
                                       : crossing(from, to, before / (before - after),
                                                  before > 0 ? seam : from->seam);
        from = to;
        before = after;
    }
    return (r3d_polygon){room, count};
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
