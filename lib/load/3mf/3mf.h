/* The 3D Manufacturing Format, and the projects that slicers save in it. */
#ifndef R3D_LOAD_3MF_3MF_H
#define R3D_LOAD_3MF_3MF_H

#include "load/format.h"

extern const r3d_format r3d_3mf_format;

#endif
