/* Small meshes, and ways to place and see them, for the core's tests. */
#ifndef TESTS_CORE_SHAPES_H
#define TESTS_CORE_SHAPES_H

#include "conformance/picture.h"

r3d_material colored(float r, float g, float b);
/* A square from -1 to 1 in x and y that faces +z, with uvs from 0 to 1. */
r3d_mesh *make_square(r3d_material material);
/* From -1 to 1, of six quads. */
r3d_mesh *make_cube(r3d_material material);
/* A closed ring about +z, of radii 1 and 0.4, with normals and uvs, and 4 * steps^2 triangles. */
r3d_mesh *make_torus(r3d_material material, uint32_t steps, r3d_mat4 baked);
/* Of radius 1, with smooth normals and 4 * steps^2 triangles. */
r3d_mesh *make_ball(r3d_material material, uint32_t steps);
r3d_texture *make_noise(uint32_t width, uint32_t height, bool with_alpha);

/* Looks down -z, with no perspective, at a picture that spans `height` units. */
r3d_camera flat_camera(double height);
r3d_mat4 placed(double x, double y, double z, double scale);
r3d_mat4 stretched(r3d_vec3 middle, r3d_vec3 halves);

/* The pixel in which a point of the world lies. */
const uint8_t *pixel_showing(picture p, const r3d_camera *camera, r3d_vec3 point);

#endif
