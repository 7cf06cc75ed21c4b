/* Decodes the images that the looks use, and bakes their layers. */
#ifndef R3D_LOAD_3MF_TEXTURES_H
#define R3D_LOAD_3MF_TEXTURES_H

#include "load/3mf/looks.h"

bool r3d_3mf_load_textures(r3d_3mf_looks *looks);

#endif
