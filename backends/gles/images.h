/* A material's maps, as textures that ES 2 can repeat and mip-map. */
#ifndef R3D_GLES_IMAGES_H
#define R3D_GLES_IMAGES_H

#include "textures.h"

/* Whether one texture can serve both. ES 2 keeps wraps and filters with the texture. */
bool r3d_gles_can_share(const r3d_map *a, const r3d_map *b);

/* Binds the map's image to the unit, and uploads it if it is new. One draw that samples an image in
 * several ways numbers its copies. Returns false if memory ran out. */
bool r3d_gles_bind_map(r3d_gles_device *device, r3d_gles_cache *cache, uint32_t unit,
                       const r3d_map *map, uint32_t copy);

#endif
