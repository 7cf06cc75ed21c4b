/* A material in another colour, with the same finish. */
#ifndef COMMON_RECOLOR_H
#define COMMON_RECOLOR_H

#include <r3d/r3d.h>

static inline r3d_material recolored(r3d_material material, r3d_color color) {
    material.diffuse = color;
    /* A texture with holes gives its surface a shape, so that one stays, and is tinted. */
    if (material.texture && !material.mask_map.texture &&
        r3d_texture_image(material.texture)->alpha == R3D_ALPHA_OPAQUE)
        material.texture = NULL;
    return material;
}

#endif
