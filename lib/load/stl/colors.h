/* The colours that some programs keep in the two spare bytes of a binary STL's facets. */
#ifndef R3D_LOAD_STL_COLORS_H
#define R3D_LOAD_STL_COLORS_H

#include "r3d/base.h"

enum { R3D_STL_TITLE = 80 }; /* the bytes of the header before its count */

typedef struct r3d_stl_color_scheme {
    bool is_magics;  /* Materialise Magics' convention, and not that of VisCAM and SolidView */
    r3d_color plain; /* of a facet that has none of its own */
} r3d_stl_color_scheme;

r3d_stl_color_scheme r3d_stl_read_color_scheme(const uint8_t title[R3D_STL_TITLE]);

/* A facet's colour, in a file whose facets differ. */
r3d_color r3d_stl_facet_color(const r3d_stl_color_scheme *scheme, uint32_t attribute);
/* The model's, in a file whose facets all have this attribute. */
r3d_color r3d_stl_model_color(const r3d_stl_color_scheme *scheme, uint32_t attribute);

#endif
