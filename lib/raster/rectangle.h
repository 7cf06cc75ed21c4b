/* The rectangle that a line or a point covers. */
#ifndef R3D_RASTER_RECTANGLE_H
#define R3D_RASTER_RECTANGLE_H

#include "r3d/backend.h"

/* The pixels by which it may reach past its centre line, along either axis. */
static inline float r3d_stroke_reach(float width) { return width * 0.7072f; }

/* Clockwise and not snapped, each with the attributes of its end. The first edge runs along the
 * line. A point has its one vertex as both ends. */
static inline void r3d_stroke_corners(const r3d_vertex *from, const r3d_vertex *to, float width,
                                      r3d_vertex corners[4]) {
    const float dx = to->at[R3D_X] - from->at[R3D_X], dy = to->at[R3D_Y] - from->at[R3D_Y];
    const float length = sqrtf(dx * dx + dy * dy), half = width / 2;
    const float x = length > 0 ? dx / length * half : half, y = length > 0 ? dy / length * half : 0;
    const float offsets[4][2] = {{y - x, -x - y}, {x + y, y - x}, {x - y, x + y}, {-x - y, x - y}};
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = i == 1 || i == 2 ? *to : *from;
        corners[i].at[R3D_X] += offsets[i][0];
        corners[i].at[R3D_Y] += offsets[i][1];
    }
}

#endif
