/* Normals for the triangles that lack them. */
#ifndef R3D_MESH_NORMALS_H
#define R3D_MESH_NORMALS_H

#include "base/simd.h"
#include "mesh/build.h"

bool r3d_build_normals(r3d_build *build);

/* For a caller that will cut triangles up, and keep them smooth: the packed normal that each corner
 * would get, in a block of the heap; or NULL. Of the geometry, only the positions, which must all
 * be usable, and the triangles' indices are read. */
uint32_t *r3d_find_corner_normals(r3d_task *task, r3d_geometry geometry, float crease_degrees);

/* Stands in for the C library's, whose last bits differ between systems: Abramowitz and Stegun
 * 4.4.45. It is above 0 even at 1, so that the tip of a needle has some weight. */
INLINE vf arc_cosine(vf x) {
    const vf a = vf_min(vf_abs(x), vf_set(0.99999994f));
    const vf factor =
        vf_mad(vf_mad(vf_mad(a, vf_set(-0.0187293f), vf_set(0.074261f)), a, vf_set(-0.2121144f)), a,
               vf_set(1.5707288f));
    const vf angle = vf_mul(vf_sqrt(vf_one_minus(a)), factor);
    return vf_select(vf_lt(x, vf_set(0)), vf_sub(vf_set((float)R3D_PI), angle), angle);
}

/* A direction in 32 bits, by the octahedral map (Cigolle et al. 2014). The axes are exact. */
static inline uint32_t r3d_pack_normal(r3d_vec3 n) {
    const double sum = fabs(n.x) + fabs(n.y) + fabs(n.z);
    const double x = sum > 0 ? n.x / sum : 0, y = sum > 0 ? n.y / sum : 1;
    const double u = n.z < 0 ? copysign(1 - fabs(y), x + 0.0) : x;
    const double v = n.z < 0 ? copysign(1 - fabs(x), y + 0.0) : y;
    return (uint32_t)(u * 32767 + 32767.5) | (uint32_t)(v * 32767 + 32767.5) << 16;
}

INLINE vf unfold(vf own, vf overhang) {
    return vf_select(vf_lt(own, vf_set(0)), vf_add(own, overhang), vf_sub(own, overhang));
}

/* Not of length 1. */
INLINE vf3 unpack_normal(vi packed) {
    const vf most = vf_set(32767);
    const vf u = vf_sub(vf_of(vi_low_bits(packed, 16)), most),
             v = vf_sub(vf_of(vi_shr(packed, 16)), most);
    const vf z = vf_sub(vf_sub(most, vf_abs(u)), vf_abs(v));
    const vf overhang = vf_max(vf_sub(vf_set(0), z), vf_set(0));
    return (vf3){unfold(u, overhang), unfold(v, overhang), z};
}

#endif
