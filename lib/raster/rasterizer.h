/* The rasterizer: sorts a draw list's batches into tiles, and draws those on all threads. */
#ifndef R3D_RASTER_RASTERIZER_H
#define R3D_RASTER_RASTERIZER_H

#include "base/arena.h"
#include "raster/tile.h"

/* Working memory, which is kept from list to list. Zeroed but for `bins.heap`, it is empty. */
typedef struct r3d_rasterizer {
    r3d_arena bins;
    void *tiles;
} r3d_rasterizer;

/* Takes a finished tile, on the thread that drew it. An empty one has no buffers, and may be as
 * wide as several. */
typedef void r3d_tile_output(void *user, const r3d_tile *tile, bool empty);

/* Draws the list's rows. Returns false if memory ran out. */
bool r3d_rasterize(r3d_rasterizer *rasterizer, const r3d_raster_pass *pass, r3d_tile_output *output,
                   void *user);
void r3d_rasterizer_finish(r3d_rasterizer *rasterizer);

#endif
