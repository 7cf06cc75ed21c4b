#include "scene/point_size.h"

#include "base/matrix.h"

/* Sizes come in steps, so that few paints serve a frame. */
enum { STEPS_PER_PIXEL = 2, MOST_PIXELS = 64, FEWEST_POINTS = 4 };

r3d_cloud_points r3d_size_cloud_points(const r3d_meshlet *meshlet, const r3d_mat4 *place,
                                       const r3d_lens *lens, double pixel_size, uint32_t scale) {
    double stretch = 0;
    for (size_t k = 0; k < 3; k++) {
        const r3d_vec3 axis = r3d_matrix_column(place, k);
        stretch = r3d_vec3_dot(axis, axis) > stretch ? r3d_vec3_dot(axis, axis) : stretch;
    }
    const double by = scale ? scale : 1;
    const double distance =
        lens->perspective ? -r3d_matrix_point(place, r3d_vec3_load(meshlet->center)).z : 1;
    const double pixels = meshlet->point_size * sqrt(stretch) / (distance * pixel_size * by);
    const double kept = !(pixels >= 0 && pixels < MOST_PIXELS) ? MOST_PIXELS
                        : pixels > 1                           ? pixels
                                                               : 1;
    const double size = by * (int32_t)(kept * STEPS_PER_PIXEL + 0.75) / STEPS_PER_PIXEL;
    const uint32_t all = meshlet->vertex_count;
    const uint32_t needed = kept > 1 ? all : FEWEST_POINTS + (uint32_t)(pixels * pixels * all);
    return (r3d_cloud_points){(float)(size < R3D_MAX_LINE_WIDTH ? size : R3D_MAX_LINE_WIDTH),
                              needed < all ? needed : all};
}
