#include "base/box.h"

#include "base/matrix.h"

void r3d_box_join(r3d_box *box, const r3d_box *other) {
    if (other->low.x > other->high.x)
        return;
    r3d_box_add(box, other->low);
    r3d_box_add(box, other->high);
}

double r3d_box_diagonal(const r3d_box *box) {
    return r3d_vec3_length(r3d_vec3_sub(box->high, box->low));
}

/* Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990. */
r3d_box r3d_box_transform(const r3d_box *box, const r3d_mat4 *matrix) {
    const double lows[3] = {box->low.x, box->low.y, box->low.z};
    const double highs[3] = {box->high.x, box->high.y, box->high.z};
    r3d_box image = {r3d_matrix_column(matrix, 3), r3d_matrix_column(matrix, 3)};
    for (size_t k = 0; k < 3; k++) {
        const r3d_vec3 axis = r3d_matrix_column(matrix, k);
        r3d_box term = {r3d_vec3_scale(axis, lows[k]), r3d_vec3_scale(axis, lows[k])};
        r3d_box_add(&term, r3d_vec3_scale(axis, highs[k]));
        image = (r3d_box){r3d_vec3_add(image.low, term.low), r3d_vec3_add(image.high, term.high)};
    }
    return image;
}
