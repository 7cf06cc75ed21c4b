/* Builds an object's mesh. */
#ifndef R3D_LOAD_3MF_GEOMETRY_H
#define R3D_LOAD_3MF_GEOMETRY_H

#include "load/3mf/looks.h"

/* Frees the object's mesh, and returns the builder's geometry, or R3D_NONE. Triangles that have no
 * look of their own inherit the stock's. `*inherits` is set if there are any. */
uint32_t r3d_3mf_build_geometry(r3d_3mf_looks *looks, r3d_3mf_object *object, r3d_3mf_stock stock,
                                float fraction, bool *inherits);

#endif
