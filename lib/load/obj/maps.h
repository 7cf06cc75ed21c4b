/* Turns the maps that materials name into textures. */
#ifndef R3D_LOAD_MAPS_H
#define R3D_LOAD_MAPS_H

#include "load/obj/colors.h"

/* Gives the mesh's materials their textures and masks, as far as the load's scope goes, and fills
 * in `colors`. That and `chosen`, which has a definition or R3D_NONE, have an item per material. */
bool r3d_load_maps(r3d_loader *loader, const r3d_catalog *catalog, const uint32_t *chosen,
                   r3d_map_colors *colors);

#endif
