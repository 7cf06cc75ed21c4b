/* An environment's light by direction and roughness. */
#ifndef R3D_IMAGE_PANORAMA_H
#define R3D_IMAGE_PANORAMA_H

#include "base/heap.h"
#include "image/pyramid.h"
#include "r3d/environment.h"

/* Level k is what a surface reflects whose roughness, squared, is 2^k / r3d_pyramid_top; but level
 * 0 is a mirror's. So the last is the irradiance over pi. These are the widths of the first and
 * last. */
enum { R3D_WIDEST_PANORAMA = 1024, R3D_PANORAMA_TOP_WIDTH = 32 };

struct r3d_environment {
    r3d_heap heap;
    r3d_pyramid panorama; /* equirectangular, from centre to centre; the studio has none */
};

/* The angle of (x, y), in turns from -1/2 to 1/2, within 1/100,000. */
INLINE vf turns_to(vf x, vf y) {
    const vf ax = vf_abs(x), ay = vf_abs(y);
    const vf t = vf_div(vf_min(ax, ay), vf_max(vf_max(ax, ay), vf_set(1e-30f))), t2 = vf_mul(t, t);
    vf sum = vf_mad(t2, vf_set(-0.0062048f), vf_set(0.0232787f));
    sum = vf_mul(vf_mad(vf_mad(sum, t2, vf_set(-0.0511166f)), t2, vf_set(0.1590298f)), t);
    sum = vf_select(vf_lt(ax, ay), vf_sub(vf_set(0.25f), sum), sum);
    sum = vf_select(vf_lt(x, vf_set(0)), vf_sub(vf_set(0.5f), sum), sum);
    return vf_select(vf_lt(y, vf_set(0)), vf_sub(vf_set(0), sum), sum);
}

/* For a direction of any length, in a frame where y is up and -z is the panorama's middle. */
INLINE void aim_query(r3d_pyramid_query *query, size_t i, vf3 way) {
    const vf level = vf_sqrt(vf_mad(way.x, way.x, vf_mul(way.z, way.z)));
    vf_store(query->u + i, vf_add(turns_to(vf_sub(vf_set(0), way.z), way.x), vf_set(0.5f)));
    vf_store(query->v + i, vf_scale(turns_to(way.y, level), 2));
}

#endif
