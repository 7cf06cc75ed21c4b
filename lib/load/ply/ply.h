/* The Stanford polygon format, binary and text. */
#ifndef R3D_LOAD_PLY_PLY_H
#define R3D_LOAD_PLY_PLY_H

#include "load/format.h"

extern const r3d_format r3d_ply_format;

#endif
