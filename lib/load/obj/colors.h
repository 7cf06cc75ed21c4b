/* The colours that an MTL file's author meant. Exporters fill in every statement, also those that
 * their own viewer ignores, so the letter of the file often gives a black or white model. */
#ifndef R3D_LOAD_COLORS_H
#define R3D_LOAD_COLORS_H

#include "load/obj/mtl.h"

/* What became of a material's maps. */
typedef struct r3d_map_colors {
    bool has_texture; /* the colour map was read */
    r3d_color mean;   /* of that */
    r3d_color glow;   /* one colour for all of the emission map; black if it was not read */
} r3d_map_colors;

/* The map that gives a material its colour. It has no name if there is none. */
const r3d_mtl_map *r3d_color_map(const r3d_definition *definition);

static inline bool r3d_is_black(r3d_color c) { return c.r <= 0 && c.g <= 0 && c.b <= 0; }

/* Sets the diffuse, ambient and emission colours. `definition` may be NULL. */
void r3d_settle_colors(r3d_material *material, const r3d_definition *definition,
                       const r3d_map_colors *maps, bool has_vertex_colors);

/* Takes away a white emission that would hide the colour of every material of a model. */
void r3d_settle_emission(r3d_material *materials, uint32_t count);

#endif
