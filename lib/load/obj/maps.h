/* Turns the maps of MTL materials into textures, in their materials' slots. */
#ifndef R3D_LOAD_OBJ_MAPS_H
#define R3D_LOAD_OBJ_MAPS_H

#include "load/obj/mtl.h"

/* Gives the mesh's materials their textures, as far as the load's scope goes, and the colours that
 * go with them. `definitions` has one for each. */
bool r3d_mtl_load_maps(r3d_image_set *images, const r3d_mtl_material *const *definitions);

#endif
