/* The alpha that a pixel's ray meets on a triangle, from the mip level that the pixel is drawn
 * with. */
#ifndef R3D_SCENE_PICK_HOLE_H
#define R3D_SCENE_PICK_HOLE_H

#include "scene/material.h"

/* A pixel's ray, in a frame where it is the z axis and z is the distance along the line of sight.
 */
typedef struct r3d_ray {
    bool perspective;
    double pixel_size; /* world units; at distance 1 if in perspective */
} r3d_ray;

static inline double r3d_ray_pixel_size(const r3d_ray *ray, double distance) {
    return ray->pixel_size * (ray->perspective ? distance : 1);
}

/* The corners' weights where the ray meets their plane. Returns twice the triangle's area as the
 * ray sees it, above 0 if it runs counter-clockwise. At 0 the weights mean nothing. */
static inline double r3d_ray_weights(const r3d_vec3 corners[3], double weights[3]) {
    for (uint32_t i = 0; i < 3; i++)
        weights[i] = r3d_vec3_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]).z;
    const double area = weights[0] + weights[1] + weights[2];
    for (uint32_t i = 0; area != 0 && i < 3; i++)
        weights[i] /= area;
    return area;
}

typedef struct r3d_face {
    const r3d_group *group;
    const r3d_meshlet *meshlet;
    const r3d_material *material;
    uint32_t indices[3]; /* of the meshlet's vertices */
    r3d_vec3 corners[3]; /* in the ray's frame */
} r3d_face;

/* Whether the texture leaves the triangle undrawn where the ray meets it. */
bool r3d_ray_finds_hole(const r3d_ray *ray, const r3d_face *face);

#endif
