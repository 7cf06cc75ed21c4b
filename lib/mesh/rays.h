/* Three grids of rays through a geometry, one along each axis, to see which side of it they meet.
 */
#ifndef R3D_MESH_RAYS_H
#define R3D_MESH_RAYS_H

#include "mesh/mesh.h"

#define R3D_RAYS 64

typedef struct r3d_rays {
    double low[3], scale[3]; /* from a position to the grid, whose rays are at whole numbers */
    /* Per axis and ray, from each end: the distance to the first front face and the first back. */
    float hits[3][R3D_RAYS][R3D_RAYS][2][2];
} r3d_rays;

/* The meshlets are measured from `origin`. */
void r3d_rays_init(r3d_rays *rays, const r3d_box *bounds, r3d_vec3 origin);
/* Returns the number of rays that it tried. */
uint32_t r3d_rays_cast(r3d_rays *rays, const r3d_meshlet *meshlet);
void r3d_rays_merge(r3d_rays *rays, const r3d_rays *other);
bool r3d_rays_see_a_back(const r3d_rays *rays);

#endif
