#include "scene/margins.h"

float r3d_depth_tolerance(float slope, float nearest, float farthest) {
    return depth_tolerance(slope, nearest, nearest - farthest);
}

float r3d_depth_per_pixel(const r3d_view *view, float depth) {
    return depth_per_pixel(view, depth);
}

float r3d_triangle_fineness(float area, float longest) {
    return triangle_fineness(0.5f / area, 0.5f * longest / area);
}

float r3d_line_leeway(float slope, float per_pixel, float reach, float fineness) {
    return line_leeway(slope, per_pixel, reach, fineness);
}
