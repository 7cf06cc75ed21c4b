/* Giving a meshlet new vertices. */
#ifndef R3D_MESH_REFIT_H
#define R3D_MESH_REFIT_H

#include "base/cpu.h"
#include "mesh/mesh.h"

/* A fan is the corners that share a computed normal. */
typedef struct r3d_refit {
    r3d_mesh_changes changes;
    /* Where in `sums` each of the triangles' vertices has its fan, meshlet after meshlet; then a
     * vector of zeros. It moves on with each meshlet. */
    const uint32_t *fans;
    float *sums;    /* a quad for each fan; NULL unless normals are being computed */
    r3d_box bounds; /* so far, of the new positions */
    double area;
} r3d_refit;

typedef void r3d_refit_kernel(r3d_refit *refit, r3d_meshlet *meshlet, const r3d_group *group);
/* The second is for computed normals, once all meshlets have been through the first. */
r3d_refit_kernel R3D_KERNEL_NAMES(r3d_refit_meshlet), R3D_KERNEL_NAMES(r3d_refit_normals);

/* Whether each of so many numbers is within R3D_LARGEST_COORDINATE. */
typedef bool r3d_range_kernel(const float *numbers, size_t count);
r3d_range_kernel R3D_KERNEL_NAMES(r3d_are_usable);

#endif
