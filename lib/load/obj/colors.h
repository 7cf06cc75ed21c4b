/* The colours that an MTL file's author meant. Exporters fill in every statement, also those that
 * their own viewer ignores, so the letter of the file often gives a black or white model. */
#ifndef R3D_LOAD_OBJ_COLORS_H
#define R3D_LOAD_OBJ_COLORS_H

#include "load/obj/mtl.h"

/* The map that gives a material its colour. Its line is 0 if there is none. */
const r3d_mtl_map *r3d_mtl_color_map(const r3d_mtl_material *definition);

/* Sets the diffuse, ambient and emission colours. The images are those of the colour map and the
 * emission map, or NULL where none was read. */
void r3d_mtl_resolve_colors(r3d_material *material, const r3d_mtl_material *definition,
                            const r3d_decoded_image *texture, const r3d_decoded_image *emission,
                            bool has_vertex_colors);

/* Sets the kind, the roughness and the metal, given which of their maps were read. */
void r3d_mtl_resolve_finish(r3d_material *material, const r3d_mtl_material *definition,
                            bool has_roughness_map, bool has_metal_map);

/* Takes away a white emission that would hide the colour of every material of a model. */
void r3d_mtl_drop_white_emission(r3d_material *materials, uint32_t count);

#endif
