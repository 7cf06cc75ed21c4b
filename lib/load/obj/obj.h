/* Wavefront OBJ, with its MTL files and their textures. */
#ifndef R3D_LOAD_OBJ_OBJ_H
#define R3D_LOAD_OBJ_OBJ_H

#include "load/format.h"

extern const r3d_format r3d_obj_format;

#endif
