/* What the line of sight through a point of the picture meets, and in what order. */
#ifndef TESTS_REFERENCE_RAYS_H
#define TESTS_REFERENCE_RAYS_H

#include "reference/geometry.h"

/* In pixels from the picture's top left corner. */
typedef struct ref_point {
    double x, y;
} ref_point;

/* A primitive as the picture shows it. Its depth is 1 / distance in perspective and otherwise
 * -distance, so greater is nearer, and it is affine on screen. */
typedef struct ref_projection {
    const ref_primitive *primitive;
    ref_point low, high; /* its box */
    double depth_error;  /* how far snapping and rounding may move its depths */
    /* A triangle's. Each is a function of the point: its dot product with (x, y, 1). The weights
     * are the corners', but for a common factor. */
    r3d_vec3 weights[3], depth;
    double fineness; /* see r3d_triangle_fineness */
    /* A line's or a point's, between the near and far planes: x, y and depth at each end, and the
     * second corner's weight there. */
    r3d_vec3 ends[2];
    double shares[2], half_width;
} ref_projection;

typedef struct ref_view {
    ref_geometry geometry;
    ref_projection *projections; /* one for each primitive */
    bool perspective;
    ref_point middle;
    double pixel_size;        /* at a distance of 1 */
    double nearest, farthest; /* the depths of the near and far planes */
} ref_view;

ref_view ref_view_create(const r3d_scene *scene, uint32_t width, uint32_t height);
void ref_view_destroy(ref_view *view);

/* A triangle's edges are moved out by `margin` pixels in x and in y. */
bool ref_covers(const ref_view *view, const ref_projection *p, ref_point at, double margin);

/* The `weights` of ref_shade. A line's colours are moved along it by `shift` half widths. */
void ref_weights(const ref_view *view, const ref_projection *p, ref_point at, double shift,
                 r3d_vec3 weights[3]);

/* Whether `first` is in front of `second`, whose rank is higher, at a point that both cover. Where
 * the two are within their depth errors, a `bias` of 1 favours the second and -1 the first. */
bool ref_is_in_front(const ref_view *view, const ref_projection *first,
                     const ref_projection *second, ref_point at, double bias);

#endif
