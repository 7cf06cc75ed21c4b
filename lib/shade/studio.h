/* What a frame's environment, shadows, occlusion and ground are looked up in. Positions are a
 * fragment's: in the camera's frame, in units of the view's depth_scale. */
#ifndef R3D_SHADE_STUDIO_H
#define R3D_SHADE_STUDIO_H

#include "image/pyramid.h"
#include "r3d/backend.h"

/* A moment shadow map. Its texels are the means of z, z^2, z^3 and z^4, where z runs from -1 near
 * the light to 1. */
typedef struct r3d_shadow_map {
    r3d_pyramid moments;
    float to_map[3][4];       /* from a position to u, v and z */
    float texel, z_per_texel; /* the side of one of level 0, as a distance and in z */
    /* A coarser one, which takes over towards this one's edges; or NULL. */
    const struct r3d_shadow_map *wider;
} r3d_shadow_map;

/* The picture's nearest surfaces, at about its size. A word is the bits of a depth, but for its low
 * byte, which is the share of the ambient light that does not get there. */
typedef struct r3d_occlusion_map {
    const uint32_t *words; /* NULL if there is none */
    uint32_t width, height;
    float middle[2];                 /* the picture's, from the first texel's centre */
    float pixels_per_unit;           /* in perspective, at a distance of 1 */
    float depth_scale, depth_offset; /* from a position's z to an orthographic depth */
} r3d_occlusion_map;

/* The contact shadow, as it lies on the ground. */
typedef struct r3d_ground {
    /* NULL if none shows. A word's low half is its own, and its high half that of the texel below.
     * Those along the edges are 0. */
    const uint32_t *opacities;
    uint32_t width, height;
    /* From a pixel position (x, y, 1) to a texel's (x, y, 1), times a number that is above 0 where
     * the line of sight meets the ground. */
    float to_texel[3][3];
    float strength; /* multiplies the opacities */
    float picture_size[2];
    uint32_t left, top, right, bottom; /* the pixels that it may darken */
} r3d_ground;

typedef struct r3d_studio {
    const r3d_environment *environment; /* or NULL */
    float to_panorama[3][4];            /* from the camera's frame to one where y is up */
    float exposure;                     /* the environment's: the view's lights have theirs */
    float shadow_strength;
    float scene_size;                              /* the diagonal of its box */
    bool darkens;                                  /* there are shadows or occlusion */
    const r3d_shadow_map *shadows[R3D_MAX_LIGHTS]; /* for each of the view's lights, or NULL */
    r3d_occlusion_map occlusion;
    r3d_ground ground; /* only for a backend with R3D_CAN_STUDIO */
} r3d_studio;

/* NULL if none shows. */
static inline const r3d_ground *r3d_ground_of(const r3d_view *view) {
    return view->studio && view->studio->ground.opacities ? &view->studio->ground : NULL;
}

static inline bool r3d_is_darkened(const r3d_view *view) {
    return view->studio && view->studio->darkens;
}

#endif
