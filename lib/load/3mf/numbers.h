/* The numbers and colours in attributes. */
#ifndef R3D_LOAD_3MF_NUMBERS_H
#define R3D_LOAD_3MF_NUMBERS_H

#include "r3d/base.h"

/* Reads the next word and moves past it. NaN if it is no number, or there is none. `*saw_comma` is
 * set by a decimal comma. */
double r3d_3mf_next_number(const char **text, bool *saw_comma);

/* The same for an id or an index; R3D_NONE if it is none. */
uint32_t r3d_3mf_next_index(const char **text);
static inline uint32_t r3d_3mf_index(const char *text) { return r3d_3mf_next_index(&text); }

/* #RRGGBB or #RRGGBBAA, as 0xAARRGGBB. If it is neither, `*color` stays as it is. */
bool r3d_3mf_color(const char *text, uint32_t *color);

#endif
