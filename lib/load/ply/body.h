/* Reads a PLY file's records into the builder. */
#ifndef R3D_LOAD_PLY_BODY_H
#define R3D_LOAD_PLY_BODY_H

#include "load/ply/looks.h"

bool r3d_ply_read_body(r3d_ply_looks *looks, const r3d_input *input);

#endif
