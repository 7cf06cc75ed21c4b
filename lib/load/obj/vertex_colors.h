/* The colours after an OBJ file's positions, and those in ZBrush's comments. */
#ifndef R3D_LOAD_OBJ_VERTEX_COLORS_H
#define R3D_LOAD_OBJ_VERTEX_COLORS_H

#include "mesh/builder.h"

/* Makes room for `count` colours from position `first`. Those that it skips are NaN, for none. */
bool r3d_obj_add_colors(r3d_builder *builder, uint32_t first, uint32_t count);

/* Gives each position a colour from 0 to 1: its own, or else that of `mrgb`, or else white. `mrgb`
 * has eight hexadecimal digits for each of `mrgb_count`: a mask, red, green and blue. `are_black`
 * is set if all that are given are black. */
bool r3d_obj_resolve_colors(r3d_builder *builder, const char *mrgb, uint32_t mrgb_count,
                            bool *are_black);

#endif
