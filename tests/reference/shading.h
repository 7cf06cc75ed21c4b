/* What colour a point of a primitive is, by docs/materials.md. */
#ifndef TESTS_REFERENCE_SHADING_H
#define TESTS_REFERENCE_SHADING_H

#include "reference/geometry.h"
#include "reference/texture.h"

/* `weights` are the three corners' at the point, and how they change over a pixel to the right and
 * a pixel down. The biases are added to the mip level, and to a cut-out's alpha. */
ref_rgba ref_shade(const ref_geometry *geometry, const ref_primitive *primitive,
                   const r3d_vec3 weights[3], double level_bias, double alpha_bias);

#endif
