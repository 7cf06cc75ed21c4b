/* The cone of a meshlet's normals. A file that is no kernel gets it with one lane. */
#ifndef R3D_MESH_CONE_H
#define R3D_MESH_CONE_H

#include "base/simd.h"
#include "mesh/mesh.h"

/* `normals` are three rows, `stride` floats apart, of unit vectors and of zeros for faces with no
 * area. Zeros fill them to the end of a vector. The cone depends on the width of the vectors, which
 * no picture shows. */
INLINE void fit_cone(r3d_meshlet *meshlet, const float *normals, size_t stride, uint32_t count) {
    vf3 sums = vf3_set(0, 0, 0);
    for (uint32_t i = 0; i < count; i += LANES)
        sums = vf3_add(sums, vf3_load(normals + i, stride));
    float lanes[3][LANES], sum[3] = {0, 0, 0};
    vf3_store(lanes[0], LANES, sums);
    for (size_t k = 0; k < 3; k++)
        for (size_t i = 0; i < LANES; i++)
            sum[k] += lanes[k][i];
    const vf3 axis = vf3_normalize(vf3_set(sum[0], sum[1], sum[2]));
    /* Floats that are not negative sort as their bits do. */
    vi widest = vi_of_bits(vf_one_minus(vf_min(vf3_dot(axis, axis), vf_set(1))));
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf3 normal = vf3_load(normals + i, stride);
        const vf gap = vf_sub(vf3_dot(normal, normal), vf3_dot(normal, axis));
        widest = vi_max(widest, vi_of_bits(gap));
    }
    meshlet->cone_axis[0] = vf_first(axis.x);
    meshlet->cone_axis[1] = vf_first(axis.y);
    meshlet->cone_axis[2] = vf_first(axis.z);
    meshlet->cone_cos = 1 - vf_first(vf_of_bits(vi_set(vi_greatest(widest)))) - 2e-6f;
}

#endif
