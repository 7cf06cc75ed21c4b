/* The planes that interpolate triangles within a tile. */
#ifndef R3D_RASTER_RECORDS_H
#define R3D_RASTER_RECORDS_H

#include "raster/setup.h"

/* Fills in the tables other than the position's. */
void R3D_KERNEL(r3d_load_attributes)(batch_tables *tables, const r3d_batch *batch);
/* Writes the records of `count` triangles from `first_record` on, up to the end of a vector. */
void R3D_KERNEL(r3d_store_records)(const r3d_tile *tile, const batch_tables *tables,
                                   const uint32_t *keys, uint32_t count, uint32_t first_record);

#endif
