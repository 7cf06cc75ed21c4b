/* How large a mesh's textures must be, for a host that says how large it will draw the mesh. */
#ifndef R3D_LOAD_TEXTURE_SIZES_H
#define R3D_LOAD_TEXTURE_SIZES_H

#include "load/loader.h"

/* Whether the host has said so. */
static inline bool r3d_fits_textures(const r3d_loader *loader) {
    return loader->options.scope == R3D_LOAD_ALL &&
           (loader->options.max_span || loader->options.pixels_per_unit);
}

/* Ends the mesh's geometry, with progress rising to `fraction`, and gives the loader its
 * `texture_sizes`. No part or material may be added afterwards. */
bool r3d_measure_texture_sizes(r3d_loader *loader, float fraction);

/* The texels a side of the finest mip level that will be sampled through one of the material's
 * maps. INFINITY if nothing has been measured. */
float r3d_least_texture_size(const r3d_loader *loader, uint32_t material, const r3d_map *map);

#endif
