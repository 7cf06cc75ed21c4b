/* Normals for the triangles that lack them. */
#ifndef R3D_MESH_NORMALS_H
#define R3D_MESH_NORMALS_H

#include "mesh/build.h"

bool r3d_build_normals(r3d_build *build);

/* A direction in 32 bits, by the octahedral map (Cigolle et al. 2014). The axes are exact. */
static inline uint32_t r3d_pack_normal(r3d_vec3 n) {
    const double sum = fabs(n.x) + fabs(n.y) + fabs(n.z);
    const double x = sum > 0 ? n.x / sum : 0, y = sum > 0 ? n.y / sum : 1;
    const double u = n.z < 0 ? copysign(1 - fabs(y), x + 0.0) : x;
    const double v = n.z < 0 ? copysign(1 - fabs(x), y + 0.0) : y;
    return (uint32_t)(u * 32767 + 32767.5) | (uint32_t)(v * 32767 + 32767.5) << 16;
}

/* Not of length 1. */
static inline r3d_vec3 r3d_unpack_normal(uint32_t packed) {
    const double u = (double)(packed & 0xFFFF) - 32767, v = (double)(packed >> 16) - 32767;
    const double z = 32767 - fabs(u) - fabs(v);
    if (z < 0)
        return (r3d_vec3){copysign(32767 - fabs(v), u), copysign(32767 - fabs(u), v), z};
    return (r3d_vec3){u, v, z};
}

#endif
