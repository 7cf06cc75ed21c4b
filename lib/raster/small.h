/* Triangles within 4 by 4 pixels, which are tested a vector of triangles at a time. */
#ifndef R3D_RASTER_SMALL_H
#define R3D_RASTER_SMALL_H

#include "raster/setup.h"

/* Those that cover a sample. */
typedef struct small_triangles {
    triangle_keys list;
    uint32_t corners[WORDS]; /* of the box, as in a listed sample */
    /* For each sample, a bit for each pixel from that corner, row by row. */
    uint32_t masks[4][WORDS];
} small_triangles;

/* Loads the table of positions, and parts the batch's triangles that touch the scissor by size.
 * With no `small`, all count as large. Returns whether the batch has any long ones. */
bool R3D_KERNEL(r3d_find_triangles)(const r3d_tile *tile, const r3d_batch *batch,
                                    batch_tables *tables, triangle_keys *large,
                                    small_triangles *small);
/* Puts them in the visibility buffer, with ids from `first_id` on. Their records must be stored. */
void R3D_KERNEL(r3d_test_small)(const r3d_tile *tile, const small_triangles *small,
                                uint32_t first_record, uint32_t first_id);

#endif
