/* What decides which of the systems' primitives can paint a draw list's triangle. */
#ifndef R3D_WIN32_TRIANGLE_H
#define R3D_WIN32_TRIANGLE_H

#include "r3d/backend.h"

static inline float r3d_saturate(float value) {
    const float positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
}

/* 0xAARRGGBB, from values that are within 0 to 1. */
static inline uint32_t r3d_pack(float red, float green, float blue, float alpha) {
    return (uint32_t)(int32_t)(alpha * 255 + 0.5f) << 24 |
           (uint32_t)((int32_t)(red * 255 + 0.5f) << 16 | (int32_t)(green * 255 + 0.5f) << 8 |
                      (int32_t)(blue * 255 + 0.5f));
}

static inline uint32_t r3d_premultiply(float red, float green, float blue, float alpha) {
    return r3d_pack(r3d_saturate(red) * alpha, r3d_saturate(green) * alpha,
                    r3d_saturate(blue) * alpha, alpha);
}

/* Opaque 0xAARRGGBB. */
static inline uint32_t r3d_vertex_color(const r3d_vertex *vertex) {
    return r3d_premultiply(vertex->at[R3D_RED], vertex->at[R3D_GREEN], vertex->at[R3D_BLUE], 1);
}

static inline bool r3d_is_flat(const r3d_vertex corners[3]) {
    const uint32_t color = r3d_vertex_color(&corners[0]);
    return color == r3d_vertex_color(&corners[1]) && color == r3d_vertex_color(&corners[2]);
}

/* The least and the greatest value of an attribute. */
typedef struct r3d_extremes {
    float low, high;
} r3d_extremes;

static inline r3d_extremes r3d_extremes_of(const r3d_vertex corners[3], int attribute) {
    const float a = corners[0].at[attribute], b = corners[1].at[attribute];
    const float c = corners[2].at[attribute], low = a < b ? a : b, high = a < b ? b : a;
    return (r3d_extremes){c < low ? c : low, c > high ? c : high};
}

/* How far perspective may move the middle of an edge, as a share of its length. */
static inline float r3d_skew(const r3d_vertex corners[3], bool perspective) {
    const r3d_extremes depth = r3d_extremes_of(corners, R3D_DEPTH);
    return perspective ? (depth.high - depth.low) / (depth.high + depth.low) / 2 : 0;
}

/* Whether to clamp the colours at the corners and then blend them on screen is near enough to
 * blending them in perspective and then clamping. */
static inline bool r3d_is_gradient(const r3d_vertex corners[3], bool perspective) {
    const float tolerance = 2.0f / 255;
    const float skew = r3d_skew(corners, perspective);
    for (int i = R3D_RED; i <= R3D_BLUE; i++) {
        const r3d_extremes color = r3d_extremes_of(corners, i);
        if (color.low < 1 - tolerance && (color.high > 1 + tolerance || color.low < -tolerance ||
                                          (color.high - color.low) * skew > tolerance))
            return false;
    }
    return true;
}

/* Twice the area of the triangle that two attributes span; positive if it runs clockwise. */
static inline double r3d_double_area(const r3d_vertex corners[3], int x, int y) {
    const float *a = corners[0].at, *b = corners[1].at, *c = corners[2].at;
    return ((double)b[x] - a[x]) * ((double)c[y] - a[y]) -
           ((double)c[x] - a[x]) * ((double)b[y] - a[y]);
}

#endif
