/* The colours that an MTL file's author meant. Exporters fill in every statement, also those that
 * their own viewer ignores, so the letter of the file often gives a black or white model. */
#ifndef R3D_LOAD_OBJ_COLORS_H
#define R3D_LOAD_OBJ_COLORS_H

#include "load/obj/mtl.h"

/* The map that gives a material its colour. Its line is 0 if there is none. */
const r3d_mtl_map *r3d_mtl_color_map(const r3d_mtl_material *definition);

static inline bool r3d_is_black(r3d_color c) { return c.r <= 0 && c.g <= 0 && c.b <= 0; }

/* Sets the diffuse, ambient and emission colours. The images are those of the colour map and the
 * emission map, or NULL where none was read. */
void r3d_mtl_resolve_colors(r3d_material *material, const r3d_mtl_material *definition,
                            const r3d_decoded_image *texture, const r3d_decoded_image *emission,
                            bool has_vertex_colors);

/* Takes away a white emission that would hide the colour of every material of a model. */
void r3d_mtl_drop_white_emission(r3d_material *materials, uint32_t count);

#endif
