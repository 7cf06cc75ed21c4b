/* Blends a tile's A-buffer over its colours, from back to front at each sample. */
#ifndef R3D_RASTER_RESOLVE_H
#define R3D_RASTER_RESOLVE_H

#include "raster/tile.h"

/* Uses up the ids. Returns false if a pixel has more layers than there is room for. */
bool R3D_KERNEL(r3d_resolve_abuffer)(const r3d_tile *tile);

#endif
