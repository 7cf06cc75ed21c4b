/* For a format whose materials have at most one image, an opaque colour map. `references` has one
 * for each of the mesh's materials, or R3D_NONE. Complete the set between the two calls. */
#ifndef R3D_LOAD_COLOR_MAPS_H
#define R3D_LOAD_COLOR_MAPS_H

#include "load/image_set.h"

/* No geometry, part or material may be added afterwards. */
bool r3d_request_color_maps(r3d_image_set *set, const uint32_t *references);

/* Makes the set's textures. A material that gets one becomes white. */
bool r3d_apply_color_maps(r3d_image_set *set, const uint32_t *references);

#endif
