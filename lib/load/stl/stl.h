/* STL, binary and text. */
#ifndef R3D_LOAD_STL_STL_H
#define R3D_LOAD_STL_STL_H

#include "load/format.h"

extern const r3d_format r3d_stl_format;

#endif
