/* Undoing the filters of clause 9 of the PNG specification. */
#ifndef R3D_IMAGE_PNG_FILTERS_H
#define R3D_IMAGE_PNG_FILTERS_H

#include "image/texture.h"

/* The bytes are rows that each follow their filter's type, and become packed rows. False if a type
 * is unknown. */
bool r3d_png_unfilter(r3d_pixels *pixels);

#endif
