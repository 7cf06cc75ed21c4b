/* The smaller levels of a texture. */
#ifndef R3D_IMAGE_MIPS_H
#define R3D_IMAGE_MIPS_H

#include "r3d/backend.h"

static inline uint32_t *r3d_mip_row(uint32_t *texels, const r3d_mip *level, uint32_t y) {
    return texels + level->offset + (size_t)y * (level->width + 2);
}

/* Between display values and linear light in 4096ths. */
typedef struct r3d_light_tables {
    uint16_t linear[256];
    uint8_t display[4096];
} r3d_light_tables;

void r3d_fill_light_tables(r3d_light_tables *tables);

/* Makes row `y` of the level after `from`, out of that one's rows from `upper` on: two, or three if
 * its height is odd. With `tables`, colours are averaged as linear light. */
void r3d_halve_row(uint32_t *row, const uint32_t *upper, const r3d_mip *from, uint32_t y,
                   const r3d_light_tables *tables);

/* Given the first level, fills in the others, and the borders of all. With `holds_light`, colours
 * are averaged as linear light. */
void r3d_make_mips(const r3d_image *image, uint32_t *texels, bool holds_light);

#endif
