/* A scene as the reference sees it: a plain list of primitives in the camera's frame. */
#ifndef TESTS_REFERENCE_GEOMETRY_H
#define TESTS_REFERENCE_GEOMETRY_H

#include <r3d/backend.h>

typedef struct ref_vertex {
    r3d_vec3 position, color;
    r3d_vec3 normal;           /* on the side that is seen */
    r3d_vec3 uvs[R3D_UV_SETS]; /* z is 0 */
    double opacity;
} ref_vertex;

typedef struct ref_primitive {
    r3d_primitive kind;
    ref_vertex corners[3]; /* a point's two ends are the same */
    r3d_vec3 normal;       /* a triangle's own, on the side that is seen */
    r3d_material material; /* with only the maps that it has coordinates for */
    r3d_alpha alpha;
    uint64_t rank; /* of coplanar primitives, the higher shows */
} ref_primitive;

/* An affine map: where it takes the three axes and the origin. */
typedef struct ref_affine {
    r3d_vec3 x, y, z, origin;
} ref_affine;

typedef struct ref_geometry {
    const r3d_scene *scene;
    ref_affine camera;         /* from the camera's frame to the world */
    ref_primitive *primitives; /* by rank. Free them with free() */
    size_t count, capacity;
    uint32_t placements; /* objects and nodes so far */
} ref_geometry;

/* What the scene's mode and culling leave to be drawn. Nothing is clipped. */
ref_geometry ref_geometry_of(const r3d_scene *scene);

/* From the world to the camera's frame. */
r3d_vec3 ref_view_direction(const ref_geometry *geometry, r3d_vec3 v);
r3d_vec3 ref_view_point(const ref_geometry *geometry, r3d_vec3 point);

#endif
