/* Axis-aligned boxes. */
#ifndef R3D_BASE_BOX_H
#define R3D_BASE_BOX_H

#include "r3d/math.h"

static inline r3d_box r3d_box_empty(void) {
    return (r3d_box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline void r3d_box_add(r3d_box *box, r3d_vec3 p) {
    box->low.x = box->low.x < p.x ? box->low.x : p.x;
    box->low.y = box->low.y < p.y ? box->low.y : p.y;
    box->low.z = box->low.z < p.z ? box->low.z : p.z;
    box->high.x = box->high.x > p.x ? box->high.x : p.x;
    box->high.y = box->high.y > p.y ? box->high.y : p.y;
    box->high.z = box->high.z > p.z ? box->high.z : p.z;
}

/* `other` may be empty. */
void r3d_box_join(r3d_box *box, const r3d_box *other);
double r3d_box_diagonal(const r3d_box *box);
/* The box round the image of one that is not empty, under an affine matrix that is not all zeros.
 * It is exact if the matrix maps axes to axes. */
r3d_box r3d_box_transform(const r3d_box *box, const r3d_mat4 *matrix);

#endif
