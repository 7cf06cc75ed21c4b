/* Long triangles that are less than a pixel thick, as CAD programs make them. Each has at most one
 * sample in a column, or in a row, so a vector of them is stepped along together, as lines would
 * be. */
#ifndef R3D_RASTER_THIN_H
#define R3D_RASTER_THIN_H

#include "raster/setup.h"

/* Moves the thin ones from `large` to `thin`: first those that run across, then those that run
 * down. */
void R3D_KERNEL(r3d_find_thin)(const batch_tables *tables, triangle_keys *large,
                               triangle_keys thin[2]);
/* Puts one of those lists in the visibility buffer, and stores its records. */
void R3D_KERNEL(r3d_test_thin)(const r3d_tile *tile, const batch_tables *tables,
                               const triangle_keys *thin, bool runs_down, uint32_t first_record,
                               uint32_t first_id);

#endif
