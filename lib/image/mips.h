/* The smaller levels of a texture. */
#ifndef R3D_IMAGE_MIPS_H
#define R3D_IMAGE_MIPS_H

#include "r3d/backend.h"

static inline uint32_t *r3d_mip_row(uint32_t *texels, const r3d_mip *level, uint32_t y) {
    return texels + level->offset + (size_t)y * (level->width + 2);
}

/* Given the first level, fills in the others, and the borders of all. With `holds_light`, colours
 * are averaged as linear light. */
void r3d_make_mips(const r3d_image *image, uint32_t *texels, bool holds_light);

#endif
